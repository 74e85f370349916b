// Before a change is staged: check --worktree, audit, explain, dismiss and apply.

#include "sandbox.h"

namespace dejabug {
namespace {

class WorkTreeOf : public Repo {
 protected:
  WorkTreeOf() : fix_(commit_bug_and_fix()) {}

  std::string first_id(const std::string& arguments = "--worktree") const {
    return check(arguments)["findings"].at(0)["id"];
  }
  const std::string& fix() const { return fix_; }

 private:
  std::string fix_;
};

TEST_F(WorkTreeOf, UnstagedAndUntrackedFilesAreCheckedAndNothingIsTouched) {
  commit("src/Bills.java", java("Bills", ""), "Start bills");
  write("src/Bills.java", java("Bills", kBuggy));
  write("lib/-new one.java", java("Quotes", kBuggy));
  write(".gitignore", "out/\n");
  write("out/Built.java", java("Built", kBuggy));
  const Outcome plain = attempt("dejabug check");
  EXPECT_THAT(plain.out, Not(HasSubstr("No warnings")));
  EXPECT_THAT(plain.err, HasSubstr("check --worktree"));
  run("cp .git/index ../index");
  EXPECT_THAT(warnings("--worktree"),
              ElementsAre("known-bug lib/-new one.java:4", "known-bug src/Bills.java:4"));
  EXPECT_EQ(run_json("cd src; dejabug check --worktree --format json")["findings"].size(), 2U);
  EXPECT_THAT(warnings_in(run_json("cd src; dejabug check --worktree . --format json")),
              ElementsAre("known-bug src/Bills.java:4"));
  EXPECT_THAT(failure("dejabug check --worktree nowhere"), HasSubstr("there is no nowhere"));
  EXPECT_THAT(failure("dejabug check --worktree .."), HasSubstr("outside the repository"));
  EXPECT_THAT(failure("dejabug check --worktree out"), HasSubstr("git ignores it"));
  run("cmp .git/index ../index; dejabug check --worktree --format patch | git apply");
  EXPECT_THAT(warnings("--worktree"), IsEmpty());
}

TEST_F(WorkTreeOf, AttributesChooseNoProgram) {
  commit(".gitattributes", "*.java filter=tool\n", "Filter");
  run("touch -d '+1 hour' Orders.java; git add Orders.java; git config filter.tool.clean 'touch ../ran; "
      "cat'; git config filter.tool.required true;"
      "dejabug check --worktree; dejabug check --worktree Orders.java; test ! -e ../ran");
}

TEST_F(WorkTreeOf, AFileThatMovesIntoAPathIsNoNewCode) {
  commit("Bills.java", java("Bills", kBuggy), "Page bills");
  run("mkdir src; mv Bills.java src");
  EXPECT_THAT(warnings("--worktree src"), IsEmpty());
}

TEST_F(WorkTreeOf, OneApplyLeavesAnotherInTheSameFileGood) {
  const auto both = [](std::string_view page) {
    return java("Bills", std::string(page) + replaced(page, " page(", " slice("));
  };
  write("Bills.java", both(kBuggy));
  run("for id in $(dejabug check --worktree | grep -o '[0-9a-f]\\{8\\}$'); do dejabug apply $id; done");
  EXPECT_EQ(read("Bills.java"), both(kFixed));
}

TEST_F(Repo, ADismissedCopyDoesNotComeBackInAnAudit) {
  write("Bills.java", java("Bills", kBuggy));
  commit("Orders.java", java("Orders", kBuggy), "Start");
  stage("Orders.java", java("Orders", kFixed));
  run("dejabug dismiss --reason Padded " + check()["findings"].at(0)["id"].get<std::string>());
  commit("Fix crash on the last page");
  EXPECT_EQ(run_json("dejabug audit --format json")["ignored"], 1);
}

TEST_F(WorkTreeOf, AnAuditTakesPathsAndReadsIgnoreCommentsOnDisk) {
  write("lib/Quotes.java", java("Quotes", kBuggy));
  commit("src/Bills.java", java("Bills", kBuggy), "Page more");
  const auto audited = [&](const std::string& arguments) {
    return warnings_in(run_json("dejabug audit --format json " + arguments));
  };
  EXPECT_THAT(audited("src"), ElementsAre("known-bug src/Bills.java:4"));
  EXPECT_THAT(audited("HEAD lib"), ElementsAre("known-bug lib/Quotes.java:4"));
  write("src/Bills.java", java("Bills", replaced(kBuggy, "+ size;", "+ size;  // dejabug:ignore")));
  EXPECT_EQ(audited("").size(), 2U);
  EXPECT_THAT(audited("--worktree"), ElementsAre("known-bug lib/Quotes.java:4"));
  EXPECT_THAT(failure("dejabug audit HEAD nowhere"), HasSubstr("there is no nowhere"));
}

TEST_F(WorkTreeOf, ExplainSaysWhyALineGetsAWarningOrNone) {
  write("Bills.java", java("Bills", kBuggy));
  write("tests/BillsTest.java", java("BillsTest", kBuggy));
  expect_snapshot("explain.txt",
                  run("dejabug explain Bills.java:4 | grep -v clues; dejabug explain Orders.java:page"));
  const auto explained = [&](const std::string& place) {
    return run_json("dejabug explain --format json " + place);
  };
  EXPECT_EQ(explained("Orders.java:3")["fixes"].at(0)["commit"], fix());
  EXPECT_THAT(explained("tests/BillsTest.java:4")["obstacles"].dump(), HasSubstr("counts as a test"));
  EXPECT_THAT(explained("Bills.java:1")["obstacles"].dump(), HasSubstr("in no function"));
  run("dejabug dismiss --reason Padded " + first_id());
  EXPECT_EQ(explained("Bills.java:4")["candidates"].at(0)["outcome"], "accepted");
  write("Bills.java", java("Bills", "    // dejabug:ignore\n" + std::string(kBuggy)));
  EXPECT_EQ(explained("Bills.java:5")["candidates"].at(0)["outcome"], "ignored");
  run("echo Bills.java > .gitignore");
  EXPECT_THAT(explained("Bills.java:5")["obstacles"].dump(), HasSubstr("git ignores it"));
  EXPECT_THAT(failure("dejabug explain Orders.java:99"), HasSubstr("has 8 lines"));
  EXPECT_THAT(failure("dejabug explain Gone.java:1"), HasSubstr("no file"));
}

TEST_F(WorkTreeOf, AnIdLastsAndDismissesOneFindingWithItsReason) {
  write("Quotes.java", java("Quotes", kBuggy));
  write("Bills.java", java("Bills", kBuggy));
  const std::string id = first_id();
  stage("Bills.java", "\n\n" + java("Bills", kBuggy));
  EXPECT_EQ(first_id(""), id);
  EXPECT_THAT(attempt("dejabug check --fail-on warning").err,
              HasSubstr("dejabug dismiss " + id + " --reason"));
  EXPECT_THAT(failure("dejabug dismiss --reason ' ' " + id), HasSubstr("give a reason"));
  // A colleague's clone has not shown it.
  run("rm .git/dejabug/shown; dejabug dismiss --reason $'The caller\\nend pads it' " + id);
  EXPECT_THAT(read(".dejabug-baseline"), HasSubstr("in:Bills.page # The caller end pads it\n"));
  EXPECT_THAT(warnings(), ElementsAre("known-bug Quotes.java:4"));
}

TEST_F(Repo, DismissingALeadLeavesTheOtherCopies) {
  for (const char* name : {"Bills", "Quotes", "Orders"})
    write(fmt::format("{}.java", name), java(name, kBuggy));
  write(".dejabug.toml", "[check]\nmin_confidence = 0.99\n");
  commit("Start");
  stage("Orders.java", java("Orders", kFixed));
  const Json second = check()["leads"].at(1);
  EXPECT_THAT(failure("dejabug apply " + second["id"].get<std::string>()), HasSubstr("only a warning"));
  run("dejabug dismiss --reason Padded " + second["id"].get<std::string>());
  ASSERT_EQ(leads().size(), 1U);
  EXPECT_NE(check()["leads"][0]["path"], second["path"]);
}

TEST_F(WorkTreeOf, ApplyMakesTheEditUnlessTheFileHasChanged) {
  const auto as_saved = [&](std::string_view members) {
    write("Bills.java", java("Bills", members));
    run("sed -i 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' Bills.java; printf '// caf\\351' >> Bills.java; chmod 750 "
        "Bills.java");
    return read("Bills.java");
  };
  const std::string fixed = as_saved(kFixed);
  const std::string buggy = as_saved(kBuggy);
  const std::string id = first_id();
  write("Bills.java", buggy + " more");
  EXPECT_THAT(failure("dejabug apply " + id), HasSubstr("has changed since"));
  EXPECT_EQ(read("Bills.java"), buggy + " more");
  write("Bills.java", buggy);
  run("dejabug apply " + id + "; git diff --cached --quiet; test $(stat -c %a Bills.java) = 750");
  EXPECT_EQ(read("Bills.java"), fixed);
}

}  // namespace
}  // namespace dejabug
