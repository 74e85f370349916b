#include "base/text.h"
#include "sandbox.h"

namespace dejabug {
namespace {

const std::string kCopy = replaced(replaced(kBuggy, "items", "rows"), "page(", "slice(");

class MissedCopy : public Repo {
 protected:
  MissedCopy() {
    write("Orders.java", java("Orders", kBuggy));
    commit("Invoices.java", java("Invoices", kCopy), "Add paging");
  }

  Strings warnings_after(std::string_view orders) const {
    stage("Orders.java", java("Orders", orders));
    return warnings();
  }
};

TEST_F(MissedCopy, NamesEachCopyAndItsEdit) {
  commit("Orders.java", java("Orders", std::string(kBuggy) + replaced(kBuggy, "page(", "window(")),
         "Add windows");
  stage("Orders.java", java("Orders", kFixed + replaced(kBuggy, "page(", "window(")));
  expect_snapshot("missed_copy.txt", run("dejabug check"));
  const Json copies = check()["findings"][0]["copies"];
  ASSERT_EQ(copies.size(), 2U);
  run("dejabug check --format patch | git apply --index");
  EXPECT_THAT(read("Invoices.java"), HasSubstr("Math.min(from + size, rows.size())"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(MissedCopy, CoversAnAddedGuard) {
  EXPECT_THAT(warnings_after(replaced(kBuggy, "        int from",
                                      "        if (items == null) return null;\n        int from")),
              ElementsAre("missed-copy Orders.java:3"));
}

TEST_F(MissedCopy, IsQuietWhenTheEditKeepsBehaviour) {
  EXPECT_THAT(warnings_after(replaced(kBuggy, "from", "start")), IsEmpty());
  EXPECT_THAT(warnings_after(replaced(kBuggy, "int to = ", "final int to =\n")), IsEmpty());
  EXPECT_THAT(
      warnings_after(replaced(kBuggy, "        return", "        log.debug(\"paging\");\n        return")),
      IsEmpty());
  EXPECT_THAT(warnings_after("    Metrics meters;\n" + replaced(kBuggy, "metrics.", "meters.")), IsEmpty());
}

TEST_F(MissedCopy, IsQuietWhenTheCopyHasItOrIsGone) {
  write("Invoices.java", java("Invoices", replaced(kFixed, "items", "rows")));
  EXPECT_THAT(warnings_after(kFixed), IsEmpty());
  run("git rm -qf Invoices.java");
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(MissedCopy, FollowsACopyThatWasMoved) {
  run("mkdir billing; git mv Invoices.java billing; git commit -qm Move");
  stage("Orders.java", java("Orders", kFixed));
  EXPECT_EQ(check()["findings"].at(0)["copies"][0]["path"], "billing/Invoices.java");
}

TEST_F(MissedCopy, IsQuietWhenTheCopyTriedTheEditAndDroppedIt) {
  commit("Invoices.java",
         java("Invoices", replaced(kCopy, "from + size;", "Math.min(from + size, rows.size());")),
         "Clamp pages");
  commit("Invoices.java", java("Invoices", kCopy), "Invoices are never clamped");
  EXPECT_THAT(warnings_after(kFixed), IsEmpty());
}

TEST_F(MissedCopy, IsQuietWhenTheTwoHaveLongBeenEditedApart) {
  for (const std::string label : {"a", "b", "c", "d"})
    commit("Invoices.java", java("Invoices", replaced(kCopy, "pages", label)), "Relabel");
  EXPECT_THAT(warnings_after(kFixed), IsEmpty());
}

TEST_F(MissedCopy, ReplayCountsTheWarningThatALaterEditConfirmed) {
  commit("Orders.java", java("Orders", kFixed), "Fix crash on the last page");
  commit("Invoices.java",
         java("Invoices", replaced(kCopy, "from + size;", "Math.min(from + size, rows.size());")),
         "Fix the same crash for invoices");
  expect_snapshot("replay.txt", run("dejabug replay"));
}

TEST_F(MissedCopy, ReplayAgreesWithCheckOnEveryCommit) {
  run("git checkout -q -b topic");
  commit("Orders.java", java("Orders", kFixed), "Fix crash on the last page");
  run("git checkout -q main");
  commit("Bills.java", java("Bills", kBuggy), "Page bills");
  run("git merge -q --no-edit topic");
  commit("Quotes.java", java("Quotes", kBuggy), "Page quotes");
  const std::string lines = run("dejabug replay --format jsonl");
  ASSERT_EQ(split_lines(lines).size(), 4U);
  EXPECT_EQ(lines, run("dejabug -j 1 replay --format jsonl"));
  for (const std::string_view line : split_lines(lines)) {
    const Json replayed = parse_json(line);
    run("rm -r .git/dejabug");
    const Json checked = check(replayed["commit"]);
    EXPECT_EQ(warnings_in(replayed), warnings_in(checked));
    EXPECT_EQ(replayed["functions"], checked["functions"]);
    EXPECT_EQ(replayed["risk"], checked["risk"]);
  }
}

TEST_F(Repo, RiskRanksIntricateCodeAboveAnAccessorAndATest) {
  std::string intricate = "    int parse(char[] text, int at) {\n";
  for (int i = 0; i < 25; ++i) {
    intricate += fmt::format(
        "        for (int k{0} = at; k{0} < text.length && text[k{0}] != {0}; k{0}++) if (text[k{0} + 1] > "
        "at) at += {0};\n",
        i);
  }
  intricate += "        return at;\n    }\n";
  commit_bug_and_fix();
  write("test/ParserTest.java", java("ParserTest", intricate));
  stage("Parser.java", java("Parser", "    int size() { return size; }\n" + intricate));
  const Json report = check();
  const auto risk = [&](int index) { return report["functions"].at(index)["risk"].get<double>(); };
  EXPECT_GT(risk(1), 3 * risk(0));
  EXPECT_GT(risk(1), 3 * risk(2));
  EXPECT_GT(risk(0), 0);
  EXPECT_LT(report["risk"].get<double>(), 1);

  write(".dejabug.toml", fmt::format("[check]\nrisk_threshold = {:f}\n", 0.9 * risk(1)));
  const Json notes = check()["findings"];
  ASSERT_EQ(notes.size(), 1U);
  EXPECT_EQ(notes[0]["function"], "Parser.parse");
  EXPECT_THAT(notes[0]["reasons"], Not(IsEmpty()));
  EXPECT_EQ(attempt("dejabug check --fail-on warning").status, 0);
}

}  // namespace
}  // namespace dejabug
