// Changes that take a fix out of the very function that was fixed.

#include "sandbox.h"

namespace dejabug {
namespace {

class Undoing : public Repo {
 protected:
  // Leaves a merge of the fix into a branch that edits the same line, with the conflict open.
  void start_conflict() const {
    commit("Orders.java", java("Orders", kBuggy), "Show orders");
    run("git checkout -qb topic");
    commit("Orders.java", java("Orders", replaced(kBuggy, "+ size;", "+ size; // exclusive")), "Explain");
    run("git checkout -q main");
    commit("Orders.java", java("Orders", kFixed), "Fix crash on the last page");
    run("git checkout -q topic; ! git merge -q main");
  }
};

TEST_F(Undoing, AMergeThatLosesAFixIsAWarningStagedOrCommitted) {
  start_conflict();
  run("git checkout -q --ours Orders.java; git add -A");
  EXPECT_THAT(warnings(), ElementsAre("known-bug Orders.java:4"));
  EXPECT_THAT(run("dejabug check"), HasSubstr("this merge loses a fix to Orders.page"));
  run("git commit -q --no-edit");
  EXPECT_THAT(warnings("HEAD"), ElementsAre("known-bug Orders.java:4"));
}

TEST_F(Undoing, AMergeThatLosesItsOwnSidesFixIsAWarning) {
  start_conflict();
  run("git merge --abort; git checkout -q main; ! git merge -q topic");
  run("git checkout -q --theirs Orders.java; git add -A");
  EXPECT_THAT(warnings(), ElementsAre("known-bug Orders.java:4"));
  run("dejabug check --format patch | git apply --index");
  EXPECT_THAT(read("Orders.java"), HasSubstr("Math.min(from + size, items.size()); // exclusive"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Undoing, AMergeThatKeepsTheFixIsQuiet) {
  start_conflict();
  run("git checkout -q --theirs Orders.java; git add -A");
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_THAT(leads(), IsEmpty());
}

TEST_F(Undoing, AMergeOfABranchThatRevertedTheFixIsQuiet) {
  commit_bug_and_fix();
  run("git checkout -qb topic; git revert --no-edit HEAD; git checkout -q main");
  run("git merge -q --no-ff --no-commit topic");
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Undoing, AStaleFileIsAWarningUnlessTheMessageIsAboutTheFix) {
  commit_bug_and_fix();
  stage("Orders.java", java("Orders", std::string(kBuggy) + "    int total() { return total; }\n"));
  EXPECT_THAT(warnings(), ElementsAre("known-bug Orders.java:4"));
  commit("Add a total");
  EXPECT_THAT(warnings("HEAD"), ElementsAre("known-bug Orders.java:4"));
  run("git commit -q --amend -m 'Let callers bound the last page'");
  EXPECT_THAT(warnings("HEAD"), IsEmpty());
  EXPECT_THAT(leads("HEAD"), ElementsAre("known-bug Orders.java:4"));
}

TEST_F(Undoing, AnOldFileAloneIsALeadButWithNewCodeElsewhereAWarning) {
  commit_bug_and_fix();
  stage("Orders.java", java("Orders", kBuggy));
  EXPECT_THAT(leads(), ElementsAre("known-bug Orders.java:4"));
  stage("Totals.java", java("Totals", "    int total() { return total; }\n"));
  EXPECT_THAT(warnings(), ElementsAre("known-bug Orders.java:4"));
}

TEST_F(Undoing, AFileThatKeepsLaterWorkIsNotStale) {
  commit_bug_and_fix();
  const std::string count = "    int count() { return count; }\n";
  commit("Orders.java", java("Orders", kFixed + count), "Add a count");
  stage("Orders.java", java("Orders", std::string(kBuggy) + count + "    int total() { return total; }\n"));
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_THAT(leads(), ElementsAre("known-bug Orders.java:4"));
}

TEST_F(Undoing, ARevertIsALeadAndThenTheFixStopsCounting) {
  commit_bug_and_fix();
  run("git revert -n HEAD");
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_THAT(leads(), ElementsAre("known-bug Orders.java:4"));
  EXPECT_THAT(run("dejabug check"), HasSubstr("is its case still handled?"));
  run("git commit -q --no-edit");
  stage("Invoices.java", java("Invoices", kBuggy));
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_THAT(leads("--leads 3"), IsEmpty());
  run("git stash -q; git revert --no-edit HEAD; git stash pop -q --index");
  EXPECT_THAT(warnings(), ElementsAre("known-bug Invoices.java:4"));
}

TEST_F(Repo, UndoingAFixToAConstantOrMacroIsCaughtAndPatched) {
  for (const auto& [path, buggy, fixed] : std::vector<std::array<std::string, 3>>{
           {"a.ts", "const a = 1\nexport const url = /^http:/\nconst b = 2\n",
            "const a = 1\nexport const url = /^https?:/\nconst b = 2\n"},
           {"a.h", "int f();\n#define TWICE(a) \\\n  a * 2\n",
            "int f();\n#define TWICE(a) \\\n  ((a) * 2)\n"}}) {
    commit(path, buggy, "Start");
    commit(path, fixed, "Fix wrong results");
    stage(path, buggy);
    EXPECT_THAT(leads(), ElementsAre("known-bug " + path + ":2"));
    stage(path, buggy + "// More.\n");
    EXPECT_THAT(warnings(), ElementsAre("known-bug " + path + ":2"));
    run("dejabug check --format patch | git apply --index");
    EXPECT_EQ(read(path), fixed + "// More.\n");
    stage(path, replaced(fixed, "2", "3"));
    EXPECT_THAT(warnings(), IsEmpty());
    run("git reset -q --hard");
  }
}

TEST_F(Repo, UndoingALargeFixIsCaughtButNotAChangeToOneOfItsParts) {
  const auto source = [](int fixed) {
    std::string members;
    for (int i = 0; i < 24; ++i)
      members += fmt::format("  int f{0}() {{ return {1}a{0}; }}\n", i, i < fixed ? "-" : "");
    return java("Signs", members);
  };
  commit("Signs.java", source(0), "Start");
  commit("Signs.java", source(24), "Fix wrong signs");
  stage("Signs.java", source(23));
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_THAT(leads(), IsEmpty());
  stage("Signs.java", "import java.util.List;\n" + source(0));
  EXPECT_EQ(warnings().size(), 24U);
}

}  // namespace
}  // namespace dejabug
