// The hook, settings, ignore comments and the baseline.

#include "sandbox.h"

namespace dejabug {
namespace {

class Team : public Repo {
 protected:
  Team() {
    commit_bug_and_fix();
    stage("Invoices.java", java("Invoices", kBuggy));
  }

  size_t clone_groups(const std::string& arguments = "") const {
    return run_json("dejabug clones --format json " + arguments)["groups"].size();
  }
};

TEST_F(Team, TheHookWarnsIsSilentOnACleanChangeAndBlocksOnlyIfToldTo) {
  run("git dejabug hook install; dejabug hook install");
  const Outcome warned = attempt("git commit -qm Add");
  EXPECT_EQ(warned.status, 0);
  EXPECT_THAT(warned.err, HasSubstr("Invoices.java:4: warning"));
  stage("Bills.java", java("Bills", kFixed));
  EXPECT_EQ(attempt("git commit -qm Add").err, "");

  write(".dejabug.toml", "[hook]\nfail_on = 'warning'\n");
  stage("Quotes.java", java("Quotes", kBuggy));
  EXPECT_EQ(attempt("git commit -qm Add").status, 1);
  write(".dejabug.toml", "[hook]\nfail_on = 3\n");
  const Outcome broken = attempt("git commit -qm Add");
  EXPECT_EQ(broken.status, 0);
  EXPECT_THAT(broken.err, HasSubstr("this commit was not checked"));
  run("rm .dejabug.toml; dejabug hook uninstall; test ! -e .git/hooks/pre-commit");
}

TEST_F(Team, AnExistingHookKeepsWorkingAndComesBack) {
  run("git config core.hooksPath my-hooks");
  for (const std::string script : {"#!/bin/sh -e\necho \"ran $(basename \"$0\")\" >&2\nexit 1\n",
                                   "#!/usr/bin/env perl\nprint STDERR 'ran pre-commit'; exit 1;\n"}) {
    write("my-hooks/pre-commit", script);
    const Outcome outcome = attempt("chmod +x my-hooks/pre-commit; dejabug hook install; git commit -qm Add");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("[known-bug]"), HasSubstr("ran pre-commit")));
    EXPECT_EQ(run("dejabug hook uninstall >&2; ls my-hooks; cat my-hooks/pre-commit"),
              "pre-commit\n" + script);
  }
}

TEST_F(Team, AHookFarBehindLetsTheCommitGoAndCatchesUp) {
  run("for i in $(seq 120); do git update-ref HEAD $(git commit-tree -p HEAD -m Idle HEAD^{tree}); done");
  EXPECT_THAT(attempt("dejabug hook run").err, HasSubstr("catching up in the background"));
  EXPECT_THAT(
      run("for i in $(seq 100); do sleep 0.1; if dejabug hook run | grep known-bug; then break; fi; done"),
      HasSubstr("known-bug"));
}

TEST_F(Team, WorksUnderThePreCommitFramework) {
  run("git init -q ../source; cd ../source; cp \"$SOURCE/.pre-commit-hooks.yaml\" .; git add .; git commit "
      "-qm Hooks; git tag v1");
  write(".pre-commit-config.yaml", "repos:\n- repo: ../source\n  rev: v1\n  hooks:\n  - id: dejabug\n");
  EXPECT_THAT(run("git add -A; pre-commit install; git commit -qm Add 2>&1"),
              HasSubstr("Invoices.java:4: warning"));
}

TEST_F(Team, SettingsApplyHoweverTheyWereSavedAndNameTheirMistakes) {
  write("../settings", "[paths]\nexclude = ['**/Inv*.java']\n");
  for (const std::string save : {"cat", "sed 's/$/\\r/'", "sed '1s/^/\\xef\\xbb\\xbf/'", "iconv -t UTF-16"}) {
    run(save + " < ../settings > .dejabug.toml");
    EXPECT_THAT(warnings(), IsEmpty()) << save;
  }
  const auto problem = [&](std::string_view text) {
    write(".dejabug.toml", text);
    return failure("dejabug check");
  };
  EXPECT_THAT(
      problem("\n[clones]\nmin-similarty = 0.8"),
      HasSubstr(
          ".dejabug.toml:3: 'clones.min-similarty' is not a setting; did you mean 'clones.min_similarity'?"));
  EXPECT_THAT(problem("exclude = []"), HasSubstr("did you mean 'paths.exclude'?"));
  EXPECT_THAT(problem("[check]\nmin_confidence = 80"), HasSubstr("must be a number from 0.5 to 1"));
  EXPECT_THAT(problem("[fixes]\npatterns = ['(']"), HasSubstr("has a bad pattern"));
}

TEST_F(Team, AnIgnoreCommentSilencesALineAFunctionOrAKind) {
  const auto warnings_with = [&](std::string_view from, const std::string& to) {
    stage("Invoices.java", java("Invoices", replaced(kBuggy, from, to)));
    return warnings().size();
  };
  EXPECT_EQ(warnings_with("+ size;", "+ size; // dejabug:ignore the caller pads the list"), 0U);
  EXPECT_EQ(warnings_with("        int to", "        /* dejabug:ignore known-bug */\n        int to"), 0U);
  EXPECT_EQ(warnings_with("    List<Item> page", "    // dejabug:ignore\n    @Override\n    List<Item> page"),
            0U);
  EXPECT_EQ(check()["ignored"], 1);
  EXPECT_EQ(clone_groups(), 0U);
  EXPECT_EQ(warnings_with("+ size;", "+ size; // dejabug:ignore missed-copy"), 1U);
  EXPECT_EQ(clone_groups(), 1U);
}

TEST_F(Team, ABaselineSurvivesMovedLinesAndRenamesButNotANewCopy) {
  commit("Add");
  run("dejabug audit --write-baseline; dejabug clones --write-baseline");
  // Users commit these files, so this snapshot must never change.
  expect_snapshot("baseline-1.txt", read(".dejabug-baseline"));
  run("git rm -q Invoices.java");
  commit("billing/Bills.java", "\n\n" + java("Bills", kBuggy), "Move");
  run("dejabug audit --fail-on warning; dejabug clones --fail-on warning");
  commit("Quotes.java", java("Quotes", kBuggy), "Copy");
  EXPECT_EQ(warnings_in(run_json("dejabug audit --format json")).size(), 1U);
  EXPECT_EQ(attempt("dejabug clones --fail-on warning").status, 1);
  EXPECT_THAT(failure("sed -i '$d' .dejabug-baseline; dejabug audit"), HasSubstr("cut short"));
}

TEST_F(Team, SinceReportsOnlyNewDuplication) {
  commit("Add");
  EXPECT_EQ(clone_groups("--since HEAD^"), 1U);
  EXPECT_EQ(clone_groups("--since HEAD"), 0U);
  run("git mv Invoices.java Bills.java");
  EXPECT_EQ(clone_groups("--since HEAD"), 0U);
  write("Quotes.java", java("Quotes", kBuggy));
  EXPECT_EQ(clone_groups("--since HEAD"), 1U);
}

}  // namespace
}  // namespace dejabug
