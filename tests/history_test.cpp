#include <rapidcheck.h>

#include "base/text.h"
#include "history/ancestry.h"
#include "history/fix_evidence.h"
#include "sandbox.h"

namespace dejabug {
namespace {

class Szz : public Repo {
 protected:
  // The inducing commits of HEAD.
  Strings inducing() const { return run_json("dejabug szz --format jsonl HEAD")["inducing"]; }

  Strings fixes() const {
    Strings ids;
    const std::string lines = run("dejabug szz --format jsonl");
    for (const std::string_view line : split_lines(lines)) ids.push_back(parse_json(line)["fix"]);
    return ids;
  }

  // Each commit changes what the product does.
  std::string edit(const std::string& message) {
    return commit("A.java", java("A", replaced(kBuggy, "+ size", fmt::format("+ {}", ++edits_))), message);
  }

 private:
  int edits_ = 0;
};

TEST(Fixes, AreToldFromOtherCommitsByTheirWords) {
  const CommitShape small{.edited_functions = 1, .added_statements = 2, .removed_statements = 1};
  for (const char* message :
       {"Fix crash on empty input", "fix(parser): keep the last token",
        "NullPointerException in Reader.close", "IO-12 copy does not close its stream",
        "http: plug a memory leak", "Fixes #16", "Check the length\n\nCVE-2024-1234",
        "Limit depth (GHSA-m2qf-hxjv-5gpq)", "🐛 Last page", ":ambulance: Last page", "修复最后一页",
        "不具合を修正", "Absturz behoben", "Исправлена ошибка", "Corrige la última página",
        "Fixed width of the last column", "Fix crash on a type annotation"}) {
    EXPECT_GE(fix_evidence(message, false, small).points(), kFixEvidence) << message;
  }
  for (const char* message : {"Fix typo",
                              "Fix checkstyle warnings",
                              "fix(docs): wrong link",
                              "feat: report errors that crash the child",
                              "IO-13 Add support for paths",
                              "Refactor the parser",
                              "IO-14 Paths",
                              "Fixes #17: Adds a matcher for patterns",
                              "Make replies thenable (#18)",
                              "Remove the mutex in JoinError",
                              "4.2.0 (#19)",
                              "Better error message when a path is missing",
                              "fixup! Fix crash",
                              "Add a fixed-width layout",
                              "Use a fixed row width",
                              "Fix incorrect type annotation",
                              "Fix types for Reader",
                              "✨ Report crashes",
                              "修正错别字",
                              "Paths\n\n- [ ] Bug fix\n<!-- Does it crash? -->",
                              "Revert \"Fix crash\""}) {
    EXPECT_LT(fix_evidence(message, false, small).points(), kFixEvidence) << message;
  }
}

TEST_F(Szz, AFixMustChangeTheProduct) {
  commit("A.java", java("A", kBuggy), "Start");
  commit("A.java", java("A", replaced(kBuggy, "from", "start")), "Fix the bug");
  commit("README.md", "Words", "Fix the crash");
  commit("test/ATest.java", java("ATest", kBuggy), "Fix the crash");
  const std::string real = edit("Fix the crash");
  EXPECT_THAT(fixes(), ElementsAre(real));
}

TEST_F(Szz, AVersionNumberAloneIsNoFix) {
  commit("a.py", "VERSION = 1\n\n\ndef f():\n    pass\n\n\nCONVERSION = 1\n", "Start");
  commit("a.py", replaced(read("a.py"), "VERSION = 1\n\n", "VERSION = 2\n\n"), "Fix the crash");
  const std::string real =
      commit("a.py", replaced(read("a.py"), "CONVERSION = 1", "CONVERSION = 2"), "Fix the crash");
  EXPECT_THAT(fixes(), ElementsAre(real));
}

TEST_F(Szz, AChangeLogOrASettingCanNameAFix) {
  commit("CHANGELOG.md", "## Added\n\n## Fixed\n", "Start");
  edit("Page");
  write("CHANGELOG.md", "## Added\n\n## Fixed\n- Short pages\n");
  const std::string logged = edit("Short pages");
  const std::string marked = edit("[hotpatch] Pages");
  const std::string denied = edit("Fix crash");
  EXPECT_THAT(fixes(), ElementsAre(logged, denied));
  write(".dejabug.toml",
        fmt::format("[fixes]\npatterns = ['^\\[hotpatch\\]']\nnot_commits = ['{}']\n", denied.substr(0, 9)));
  EXPECT_THAT(fixes(), ElementsAre(logged, marked));
}

TEST_F(Szz, FixesSaysWhyACommitIsAFixOrNone) {
  commit("CHANGES.rst", "Version 2\n", "Start");
  const std::string start = edit("Add paging");
  write("CHANGES.rst", "Version 2\n\n- Pages are bounded. :ghsa:`68rp-wp8r-4726`\n");
  const std::string fix = edit("Bound the pages");
  edit("Fix typo");
  const Json listed = run_json("dejabug fixes --format jsonl " + start + "..");
  EXPECT_EQ(listed["commit"], fix);
  EXPECT_THAT(listed["reason"], HasSubstr("change log entry names a security advisory"));
  EXPECT_THAT(run("dejabug fixes HEAD"), HasSubstr("no fix: nothing in its message"));
  EXPECT_EQ(run("dejabug fixes --all --format jsonl | wc -l"), "4\n");
  EXPECT_THAT(failure("dejabug fixes absent"), HasSubstr("absent"));
}

TEST_F(Szz, BlamePassesThroughLayoutRenamesMovesAndIgnoredCommits) {
  commit("A.java", java("A", replaced(kBuggy, "from + size", "size")), "Start");
  const std::string culprit = commit("A.java", java("A", kBuggy), "Offset the end");
  commit("A.java", java("A", replaced(kBuggy, "int to = ", "final int to =\n")), "Reformat");
  commit("A.java", java("A", replaced(kBuggy, "from", "start")), "Rename");
  run("git rm -q A.java");
  commit("b/B.java", java("B", replaced(kBuggy, "page(", "slice(")), "Move");
  const std::string ignored = commit("b/B.java", java("B", replaced(kBuggy, "int to", "var to")), "Use var");
  commit("b/B.java", java("B", replaced(kFixed, "int to", "var to")), "Fix crash");
  EXPECT_THAT(inducing(), ElementsAre(ignored));
  write(".git-blame-ignore-revs", "# Mechanical\r\n" + ignored + "\r\n");
  EXPECT_THAT(inducing(), ElementsAre(culprit));
}

TEST_F(Szz, BlameFollowsCodeIntoAnExtractedFunction) {
  const std::string culprit = commit("A.java", java("A", kBuggy), "Start");
  const std::string call = "metrics.count(\"pages\", number);";
  const std::string split =
      replaced(kBuggy, call, "note(number);") + "    void note(int number) {\n        " + call + "\n    }\n";
  commit("A.java", java("A", split), "Extract a function");
  commit("A.java", java("A", replaced(split, "\"pages\", number", "\"pages\", 1")), "Fix the count");
  EXPECT_THAT(inducing(), ElementsAre(culprit));
}

TEST_F(Szz, AFixThatOnlyAddsBlamesTheStatementBeforeIt) {
  commit("A.java", java("A", replaced(kBuggy, "number * size", "0")), "Start");
  const std::string culprit = commit("A.java", java("A", kBuggy), "Skip pages");
  commit("A.java",
         java("A", replaced(kBuggy, "        int to", "        if (from < 0) return null;\n        int to")),
         "Fix negative pages");
  EXPECT_THAT(inducing(), ElementsAre(culprit));
}

TEST_F(Szz, AMergeIsNotBlamedForItsBranch) {
  const std::string start = replaced(kBuggy, "from + size", "size");
  commit("A.java", java("A", start), "Start");
  run("git checkout -q -b topic");
  const std::string culprit = commit("A.java", java("A", kBuggy), "Offset the end");
  run("git checkout -q main");
  commit("A.java", java("A", replaced(start, "ArrayList", "Vector")), "Use a vector");
  run("git merge -q --no-edit topic");
  commit("A.java", java("A", replaced(kFixed, "ArrayList", "Vector")), "Fix crash");
  EXPECT_THAT(inducing(), ElementsAre(culprit));
}

TEST_F(Szz, ImportsSurviveARebuildAndBadOnesLoseNothing) {
  edit("Start");
  const std::string quiet = edit("Adjust");
  run("git log -1 --oneline | dejabug index --fixes -; rm .git/dejabug/index.sqlite*");
  EXPECT_THAT(fixes(), ElementsAre(quiet));
  EXPECT_THAT(failure("printf 'HEAD^\\nnonsense\\n' > ../list; dejabug index --fixes ../list"),
              HasSubstr("list:2: 'nonsense' is not a commit"));
  EXPECT_THAT(fixes(), ElementsAre(quiet));
}

TEST_F(Szz, EveryFormOfIssueExportGivesTheSameFixes) {
  edit("Start");
  const std::string bug = edit("SHOP-1 Pages (#1)");
  edit("SHOP-2 Fix the way pages look (#2)");
  const Strings exports = {
      "Issue key,Issue Type,Resolution,Created\nSHOP-1,Bug,Fixed,2024-05-20T11:25\nSHOP-2,Task,Fixed,\n",
      std::string(
          "\xef\xbb\xbfJira export\r\n\r\nSummary;Issue key;Issue "
          "Type;Labels;Labels;Resolution;Created\r\n\"a;\r\nb\";SHOP-1;Bug;x;y;Done;20/May/24 11:25 PM\r\n"
          ";;;;;;\r\nc;SHOP-2;Bug;;;Not A Problem;1/Jun/24 1:05 AM"),
      "Key,Type,Status,Created\nSHOP-1,Bug,Fixed,20.05.2024 11:25\nSHOP-2,Task,Fixed,1.6.2024\n",
      "Key,Type,Status,Created\nSHOP-1,Bug,Fixed,5/20/24 11:25 AM\nSHOP-2,Task,Fixed,6/1/24\n",
      R"({"issues": [{"key": "SHOP-1", "fields": {"issuetype": {"name": "Bug"}, "resolution": {"name": "Fixed"}, "created": "2024-05-20T11:25:00.000+0000"}},
                     {"key": "SHOP-2", "fields": {"issueType": {"name": "Story"}, "resolution": {"name": "Done"}}}]})",
      R"([{"number": 1, "labels": [{"name": "C-bug"}], "state": "CLOSED", "stateReason": "COMPLETED", "createdAt": "2024-05-20T11:25:00Z"},
          {"number": 2, "labels": [{"name": "enhancement"}], "state": "CLOSED"}])",
      R"([{"number": 1, "labels": [], "issueType": {"name": "Bug"}, "state": "CLOSED", "createdAt": "2024-05-20T11:25:00Z"},
          {"number": 2, "labels": [], "issueType": {"name": "Task"}, "state": "CLOSED"}])",
      run("cat \"$SOURCE/tests/fixtures/frozen/issues-1.csv\"")};
  for (const std::string& text : exports) {
    write("../issues", text);
    run("rm -rf .git/dejabug; dejabug index --issues ../issues; rm .git/dejabug/index.sqlite*");
    EXPECT_THAT(fixes(), ElementsAre(bug)) << text;
    EXPECT_THAT(read(".git/dejabug/issues.csv"), HasSubstr("Bug,Fixed,2024-05-20T"));
  }
}

TEST_F(Szz, AnAmbiguousExportNamesItsColumn) {
  const auto problem = [&](std::string_view text) {
    write("../issues", text);
    return failure("dejabug index --issues ../issues");
  };
  EXPECT_THAT(problem("Key,Type,Type,Resolution\nA-1,Bug,Task,Fixed\n"),
              HasSubstr("'Issue Type' stands twice"));
  EXPECT_THAT(problem("Key,Type\nA-1,Bug\n"), HasSubstr("'Resolution' is missing"));
  EXPECT_THAT(problem("Key,Type,Resolution\nA-1,Fehler,Behoben\n"), HasSubstr("no fixed bug"));
}

TEST_F(Szz, AnImportUnlearnsAFixOnlyForAnIssueThatIsNoBugAndSaysSo) {
  edit("Start");
  edit("SHOP-12 Fix a crash on the last page (fixes #12)\n\nIt came with the paging added in SHOP-5.");
  edit("SHOP-7 Pages (#7)");
  const auto import = [&](const std::string& text) {
    write("../issues", text);
    return run("rm -rf .git/dejabug; dejabug index --issues ../issues 2>&1");
  };
  const std::string jira = "Issue key,Issue Type,Resolution\nSHOP-7,Bug,Fixed\n";
  const std::string github =
      R"([{"number": 7, "labels": [{"name": "bug"}], "state": "CLOSED"}, {"number": 12, )";
  for (const std::string& text :
       {jira + "SHOP-12,Bug,\n", jira + "SHOP-40,Bug,Fixed\n", jira + "SHOP-12,Story,\n",
        jira + "SHOP-12,Bug,Duplicate\n", jira + "SHOP-5,Story,Done\n",
        github + R"("labels": [], "issueType": null, "state": "CLOSED"}])",
        github + R"("labels": [{"name": "area/paging"}], "state": "CLOSED"}])",
        github + R"("labels": [{"name": "bug"}], "state": "OPEN"}])"}) {
    EXPECT_THAT(import(text), HasSubstr("promoted 1 commit to fixes, and demoted 0")) << text;
    EXPECT_EQ(fixes().size(), 2U) << text;
  }
  EXPECT_THAT(import(jira + "SHOP-12,Story,Done\n"),
              testing::AllOf(HasSubstr("demoted 1"), HasSubstr("SHOP-12 Fix a crash")));
  run("printf 'Key,Type,Resolution\\nSHOP-7,Bug,\\nSHOP-12,Story,\\n' | dejabug index --issues -");
  EXPECT_EQ(fixes().size(), 2U) << "both were reopened";
}

TEST_F(Szz, AnIncompletePageOrABadDateCostsOnlyANotice) {
  edit("Start");
  const std::string bug = edit("A-1 Pages");
  const std::string issue =
      R"("issues": [{"key": "A-1", "fields": {"issuetype": "Bug", "resolution": "Fixed"}}]})";
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {R"({"startAt": 0, "total": 70, )" + issue, "one page with 1 of 70"},
           {R"({"nextPageToken": "x", )" + issue, "one page with 1 of more"},
           {"Key,Type,Resolution,Created\nA-1,Bug,Fixed,01/02/2024\n",
            "Created: for A-1, '01/02/2024' is ambiguous"},
           {"Key,Type,Resolution,Created\nA-1,Bug,Fixed,2024-05-20\nA-2,Bug,Fixed,soon\n",
            "left out 1 date"}}) {
    write("../issues", text);
    EXPECT_THAT(run("rm -rf .git/dejabug; dejabug index --issues ../issues 2>&1"), HasSubstr(words));
    EXPECT_THAT(fixes(), ElementsAre(bug));
  }
  EXPECT_THAT(read(".git/dejabug/issues.csv"), HasSubstr("2024-05-20"));
}

TEST_F(Szz, DebiansGhKnowsTheFieldsThatTheManualAsksFor) {
  // Without a value, --json lists the fields and contacts no host.
  const std::string known =
      attempt("GH_TOKEN=none GH_HOST=localhost GH_NO_UPDATE_NOTIFIER=1 gh issue list --json").err;
  const std::string asked =
      run(R"(grep -o -- '--json [A-Za-z,]*' "$SOURCE/docs/configuration.md" | cut -c8- | tr , '\n')");
  ASSERT_THAT(asked, HasSubstr("labels"));
  for (const std::string_view field : split_lines(asked))
    EXPECT_THAT(known, HasSubstr(fmt::format(" {}\n", field)));
}

TEST_F(Szz, ACommitMadeAfterTheReportIsNotBlamed) {
  const std::string first = edit("Start");
  edit("SHOP-1 Pages");
  for (const auto& [reported, expected] :
       {std::pair("2024-04-01", Strings{first}), std::pair("2024-01-01", Strings{})}) {
    run(fmt::format(
        "printf 'Key,Type,Resolution,Created\\nSHOP-1,Bug,Fixed,{}\\n' | dejabug index --issues -",
        reported));
    EXPECT_EQ(inducing(), expected);
  }
}

TEST(Ancestry, MovingEqualsWalkingFromScratch) {
  EXPECT_TRUE(rc::check([] {
    const auto below = [](uint32_t end) { return *rc::gen::resize(100, rc::gen::inRange(0U, end)); };
    History history;
    constexpr uint32_t kCommits = 30;
    for (uint32_t commit = 0; commit < kCommits; ++commit) {
      CommitInfo info{.id = fmt::format("{:040x}", commit + 1)};
      for (uint32_t parents = commit == 0 ? 0 : below(3); parents > 0; --parents)
        info.parents.push_back(history.id(below(commit)));
      history.add(info, {}, {}, {});
    }
    Ancestry ancestry(history);
    std::vector<int> counted(kCommits);
    for (int move = 0; move < 10; ++move) {
      std::vector<uint32_t> tips(below(3));
      std::vector<int> reached(kCommits);
      for (uint32_t& tip : tips) reached[tip = below(kCommits)] = 1;
      for (uint32_t commit = kCommits; commit-- > 0;) {
        for (const uint32_t parent : history.parents(commit)) reached[parent] |= reached[commit];
      }
      const Ancestry::Difference difference = ancestry.move_to(tips);
      for (const uint32_t commit : difference.entered) ++counted[commit];
      for (const uint32_t commit : difference.left) --counted[commit];
      RC_ASSERT(counted == reached);
      for (uint32_t commit = 0; commit < kCommits; ++commit)
        RC_ASSERT(ancestry.contains(commit) == (reached[commit] == 1));
    }
  }));
}

}  // namespace
}  // namespace dejabug
