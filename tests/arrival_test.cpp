// The hooks for merges and pushes, by which commits arrive that never met the commit hook.

#include "sandbox.h"

namespace dejabug {
namespace {

class Arrival : public Repo {
 protected:
  Arrival() {
    commit(".dejabug.toml", "[hook]\nfail_on = \"warning\"\n", "Block");
    commit_bug_and_fix();
    run("git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main; git "
        "checkout -qb topic");
    commit("Bills.java", java("Bills", kBuggy), "Page bills");
    run("git checkout -q main");
    commit("notes.txt", "More\n", "Note");
  }

  void expect_blocked(const std::string& command) const {
    const Outcome outcome = attempt(command);
    EXPECT_NE(outcome.status, 0) << command;
    EXPECT_THAT(outcome.out + outcome.err,
                testing::AllOf(HasSubstr("[known-bug]"), HasSubstr("dejabug dismiss")))
        << command;
  }
};

TEST_F(Arrival, AMergeIsCheckedForWhatNoRemoteHas) {
  run("dejabug hook install");
  expect_blocked("git merge --no-edit topic");
  expect_blocked("git commit --no-edit");
  run("git merge --abort; git push -q origin topic; git merge -q --no-edit topic");
}

TEST_F(Arrival, AMergeThatLosesAFixIsBlocked) {
  run("git checkout -qb old main~2; dejabug hook install");
  commit("other.txt", "Other\n", "Other");
  expect_blocked("git merge --no-edit -s ours origin/main");
}

TEST_F(Arrival, APushIsCheckedForWhatStillStands) {
  run("dejabug hook install; test ! -e .git/hooks/pre-push; dejabug hook install --pre-push; dejabug hook "
      "install; git cherry-pick topic");
  run("printf '\\n\\n' | cat - Bills.java > ../moved; mv ../moved Bills.java; git commit -qam Move");
  expect_blocked("git push origin main");
  EXPECT_THAT(attempt("git push origin main").out, HasSubstr("Bills.java:6:"));
  commit("Bills.java", java("Bills", kFixed), "Mend");
  run("git push -q origin main main:other; git push -q origin :other");
  run("dejabug hook uninstall; test -z \"$(ls .git/hooks | grep -v sample)\"");
}

TEST_F(Arrival, ABugIsFollowedThroughLaterRenamesAndEdits) {
  run("dejabug hook install --pre-push; git checkout -q topic; git mv Bills.java Dues.java; sed -i "
      "'s/Bills/Dues/; s/pages/dues/' Dues.java;"
      "git commit -qnam Rename; git checkout -q main");
  expect_blocked("git push origin topic");
  expect_blocked("git merge --no-edit topic");
}

TEST_F(Arrival, AnEarlierPushHookStillGetsItsInput) {
  const std::string own = "#!/bin/sh\ncat > ../refs\n";
  write(".git/hooks/pre-push", own);
  run("chmod +x .git/hooks/pre-push; dejabug hook install --pre-push; git push -q origin main "
      "'main:refs/heads/$(x)'");
  EXPECT_EQ(run("cut -d' ' -f3 ../refs"), "refs/heads/main\nrefs/heads/$(x)\n");
  run("git push -q origin main; test ! -s ../refs; dejabug hook uninstall");
  EXPECT_EQ(read(".git/hooks/pre-push"), own);
}

TEST_F(Arrival, AForeignHookIsLeftAlone) {
  write(".git/hooks/pre-push", "#!/usr/bin/perl\n");
  EXPECT_THAT(failure("dejabug hook install --pre-push"), HasSubstr("dejabug hook run --pre-push"));
  run("test ! -e .git/hooks/pre-commit; mv .git/hooks/pre-push .git/hooks/pre-merge-commit");
  EXPECT_THAT(attempt("dejabug hook install").err, HasSubstr("merges will not be checked"));
  run("test -x .git/hooks/pre-commit");
}

TEST_F(Arrival, HuskyAndLefthookRunBoth) {
  for (const char* setup :
       {"husky",
        "git config --unset core.hooksPath; rm -r .husky; printf 'commit-msg:\\n  commands:\\n    ok:\\n     "
        " run: \"true\"\\n' > lefthook.yml; lefthook install"}) {
    run(fmt::format("{}; dejabug hook install --pre-push; if [ -e lefthook.yml ]; then lefthook install; fi",
                    setup));
    expect_blocked("git merge --no-edit topic");
    run("git merge --abort");
    expect_blocked("git push origin topic");
  }
}

}  // namespace
}  // namespace dejabug
