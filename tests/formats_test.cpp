// Output for code hosts, browsers, editors and terminals.

#include "report/formats.h"

#include "sandbox.h"

namespace dejabug {
namespace {

const std::string kMarkup = "<img src=x onerror=document.title=7*191>";
const std::string kOddPath = "a,b:" + kMarkup + ".java";

// Markup stands in the code, in the path and in the fix's message.
class Formats : public Repo {
 protected:
  Formats() {
    commit("Orders.java", java("Orders", kBuggy), "Start");
    commit("Orders.java", java("Orders", kFixed), "Fix crash </script>" + kMarkup + " 100% @all ``` [x]");
    stage(kOddPath,
          java("Invoices", replaced(kBuggy, "from + size;", "from + size; // </script><!--" + kMarkup)));
  }

  // The page's elements once its script has run.
  std::string rendered(const std::string& command, const std::string& choices = "", int width = 1400) const {
    return run(
        command +
        " > ../page.html; chromium --headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking "
        "--disable-component-update --disable-sync --user-data-dir=../profile $([ $(id -u) = 0 ] && echo "
        "--no-sandbox) "
        "--window-size=" +
        std::to_string(width) + ",800 --dump-dom \"file://$HOME/page.html#" + choices +
        "\" > ../dom; perl -0pe 's/<script.*?<\\/script>//gs' ../dom");
  }
};

TEST_F(Formats, ForCodeHostsAndEditors) {
  std::string all;
  for (const std::string format : {"lines", "github", "gitlab", "markdown", "sarif"})
    all += run("dejabug check --format " + format);
  expect_snapshot("formats.txt", all);
  EXPECT_EQ(run_json("dejabug clones --format sarif")["runs"][0]["results"][0]["relatedLocations"].size(),
            1U);
}

TEST(Sarif, StaysWithinGitHubsLimitsAndHasACategoryForEachCommand) {
  Page page{.command = "clones --semantic",
            .diagnostics = std::vector<Diagnostic>(25'001, {.rule = "clone"})};
  page.diagnostics[0].related.resize(1'500);
  const Json run = Json::parse(to_sarif(page))["runs"][0];
  EXPECT_EQ(run["results"].size(), 25'000U);
  EXPECT_EQ(run["results"][0]["relatedLocations"].size(), 999U);
  EXPECT_EQ(run["automationDetails"]["id"], "dejabug/clones-semantic/");
  EXPECT_THAT(to_text(run["invocations"]), HasSubstr("leaves out 1 result"));
}

TEST_F(Formats, FingerprintsSurviveMovesAndStayUnique) {
  const Json before = run_json("dejabug check --format gitlab")[0]["fingerprint"];
  run("git rm -qf a,b*");
  write("Bills.java", "\n\n" + java("Bills", kBuggy));
  stage("Quotes.java", java("Quotes", kBuggy));
  const Json after = run_json("dejabug check --format gitlab");
  EXPECT_EQ(after[0]["fingerprint"], before);
  EXPECT_NE(after[1]["fingerprint"], before);
}

TEST_F(Formats, TheBrowserShowsMarkupAsText) {
  const std::string findings = rendered("dejabug check --format html");
  EXPECT_THAT(findings, HasSubstr("The fix, in Orders.page"));
  EXPECT_THAT(findings, HasSubstr("Fix crash &lt;/script&gt;&lt;img"));
  const std::string clones = rendered("git commit -qm Add; dejabug clones --format html");
  const std::string replay = rendered("dejabug replay --format html");
  EXPECT_THAT(replay, HasSubstr("Warnings over time"));
  for (const std::string& page : {findings, clones, replay}) {
    EXPECT_THAT(page,
                testing::AllOf(HasSubstr("a,b:&lt;img"), Not(HasSubstr("<img")), Not(HasSubstr("1337"))));
  }
}

TEST_F(Formats, APageNamesItsOriginAndKeepsTheReadersChoicesInItsAddress) {
  stage("lib/Bills.java", java("Bills", kBuggy));
  const std::string command = "dejabug check --format html";
  const std::string all = rendered(command);
  EXPECT_THAT(all, HasSubstr("on top of " + run("git rev-parse HEAD").substr(0, 10)));
  EXPECT_THAT(all, testing::AllOf(HasSubstr("2 of 2"), HasSubstr("Copy as a patch"),
                                  HasSubstr("+++ b/lib/Bills.java")));
  EXPECT_THAT(rendered(command, "filter=+fixed++bills.java:4+"), HasSubstr("1 of 2"));
  EXPECT_THAT(rendered(command, "filter=bills.java:9"), HasSubstr("0 of 2"));
  const std::string one = rendered(command, "id=" + check()["findings"][1]["id"].get<std::string>());
  EXPECT_THAT(one,
              testing::AllOf(HasSubstr("1 of 2"), HasSubstr("Bills.page"), Not(HasSubstr("Invoices.page"))));
  const std::string empty = rendered("git reset -q --hard; dejabug replay --format html");
  EXPECT_THAT(empty, testing::AllOf(HasSubstr("0 of those got a warning"), Not(HasSubstr("<svg")),
                                    Not(HasSubstr("<input"))));
}

TEST_F(Formats, TheClonePageShowsEveryDifferenceAndAFoldersOwnFiles) {
  std::string body = "    void fill(Sheet sheet) {\n";
  for (int row = 0; row < 150; ++row)
    body += fmt::format("        if (sheet.has({0})) sheet.put{0}(total, {0});\n", row);
  body += "    }\n";
  run("git rm -qf a,b*");
  write("src/A.java", java("A", body));
  write("src/deep/B.java", java("B", replaced(body, "put149(total", "put149(rest")));
  write("src/deep/C.java", java("C", kFixed));
  const std::string command = "dejabug clones --all --format html";
  const std::string page = rendered(command);
  EXPECT_THAT(page,
              testing::AllOf(HasSubstr("<mark>rest</mark>"), HasSubstr("<option>src/deep/B.java:2, B.fill"),
                             HasSubstr("but for names and literals")));
  EXPECT_THAT(rendered(command, "folder=src/&own=1"), HasSubstr("1 of 2"));
  EXPECT_THAT(rendered(command, "folder=src/"), HasSubstr("2 of 2"));
  const auto has_two_sides =
      testing::ContainsRegex("</td><td class=\"number added\">15[0-9]</td><td class=\"code added\"");
  EXPECT_THAT(page, has_two_sides);
  EXPECT_THAT(rendered(command, "", 500),
              HasSubstr("<tr><td class=\"number added\"></td><td class=\"number added\">152</td>"));
}

TEST_F(Formats, NeovimSeesAnUnsavedBugAndAppliesTheFix) {
  write("../Buffer.java", java("Bills", kBuggy));
  write("Bills.java", "");
  EXPECT_EQ(run("git rm -qf a,b*; nvim --clean --headless Bills.java -c \"luafile "
                "$SOURCE/tests/fixtures/editor.lua\""),
            "known-bug 4\n");
  EXPECT_EQ(read("Bills.java"), java("Bills", kFixed));
}

TEST_F(Formats, ColourAndClippingOnlyOnATerminal) {
  const auto on_terminal = [&](const std::string& setup) {
    return run("TERM=xterm script -qec '" + setup + " dejabug check' /dev/null");
  };
  EXPECT_THAT(on_terminal(""), HasSubstr("\x1b[31m"));
  EXPECT_THAT(on_terminal("NO_COLOR=1"), Not(HasSubstr("\x1b")));
  EXPECT_THAT(on_terminal("stty cols 40; NO_COLOR=1"),
              HasSubstr("      4 > int to = from + size; // </...\r\n"));
  EXPECT_THAT(run("dejabug check"), Not(HasSubstr("\x1b")));
}

TEST_F(Sandbox, AClosedPipeEndsItQuietly) {
  std::string members;
  for (int i = 0; i < 2000; ++i) members += kBuggy;
  write("A.java", java("A", members));
  const Outcome outcome = attempt("dejabug tree A.java | head -1");
  EXPECT_EQ(outcome.status, 141);
  EXPECT_EQ(outcome.err, "");
}

TEST_F(Sandbox, HelpCompletionAndTheManualComeFromTheCommands) {
  EXPECT_THAT(run("dejabug check --help"), HasSubstr("Examples:"));
  EXPECT_THAT(run("dejabug man"), HasSubstr("\\-\\-fail\\-on none|known\\-bug"));
  const auto complete = [&](const std::string& line) {
    return run("source <(dejabug completion bash); COMP_LINE='" + line +
               "'; COMP_POINT=99; _dejabug dejabug \"${COMP_LINE##* }\"; echo ${COMPREPLY[*]}");
  };
  EXPECT_EQ(complete("dejabug hook "), "install uninstall run\n");
  EXPECT_EQ(complete("dejabug check --format g"), "github gitlab\n");
  EXPECT_EQ(complete("dejabug clones --min"), "--min-similarity --min-tokens\n");
}

}  // namespace
}  // namespace dejabug
