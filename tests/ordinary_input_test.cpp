// Repositories and files as users really have them.

#include "base/text.h"
#include "sandbox.h"

namespace dejabug {
namespace {

const std::string kInvoices = java("Invoices", kBuggy);
const Strings kCaught = {"known-bug Invoices.java:4"};

class Ordinary : public Repo {
 protected:
  const std::string& fix() const { return fix_; }

 private:
  std::string fix_ = commit_bug_and_fix();
};

TEST_F(Ordinary, ChecksWhatIsStagedAndTouchesNothing) {
  stage("Invoices.java", kInvoices);
  write("Invoices.java", java("Invoices", kFixed));
  const std::string index = read(".git/index");
  EXPECT_EQ(warnings(), kCaught);
  run("rm Invoices.java");
  EXPECT_EQ(warnings(), kCaught);
  EXPECT_EQ(read(".git/index"), index);
}

TEST_F(Ordinary, AHookSeesTheTemporaryIndexAlsoInALinkedWorktree) {
  write(".git/hooks/pre-commit", "#!/bin/sh\ndejabug check --format json > \"$HOME/work/seen\"\n");
  run("chmod +x .git/hooks/pre-commit; git worktree add -q ../linked");
  for (const std::string command :
       {"git commit -qam Undo", "git commit -qm Undo Orders.java", "cd ../linked; git commit -qam Undo"}) {
    write(command.starts_with("cd") ? "../linked/Orders.java" : "Orders.java", java("Orders", kBuggy));
    run("rm -f seen; " + command + "; git reset -q --hard HEAD^");
    EXPECT_THAT(leads_in(parse_json(read("seen"))), ElementsAre("known-bug Orders.java:4")) << command;
  }
  EXPECT_EQ(run("find .git -name index.sqlite"), ".git/dejabug/index.sqlite\n");
}

TEST_F(Ordinary, RunsFromASubfolder) {
  stage("Invoices.java", kInvoices);
  EXPECT_EQ(run_json("mkdir sub; cd sub; dejabug check --format json"), check());
  commit("Add");
  EXPECT_EQ(warnings_in(run_json("dejabug -C sub audit --format json")), kCaught);
}

TEST_F(Ordinary, AShallowCloneSaysSoBlamesNothingOnItsBoundaryAndNoticesDeepening) {
  commit("Invoices.java", kInvoices, "Page invoices");
  run("git clone -q --depth 2 file://$PWD ../cut");
  const Outcome cut = attempt("dejabug -C ../cut check HEAD --format json");
  EXPECT_THAT(cut.err, HasSubstr("git fetch --unshallow"));
  EXPECT_THAT(warnings_in(parse_json(cut.out)), IsEmpty());
  EXPECT_THAT(failure("dejabug -C ../cut check HEAD^"), HasSubstr("lacks the parent"));
  EXPECT_THAT(run_json("git clone -q --depth 3 file://$PWD ../whole; cd ../whole; git rev-parse HEAD~2 > "
                       ".git/shallow; dejabug szz --format jsonl")["inducing"],
              IsEmpty());
  EXPECT_EQ(warnings_in(run_json("cd ../cut; git fetch -q --unshallow; dejabug check HEAD --format json")),
            kCaught);
}

TEST_F(Ordinary, APartialCloneFetchesNothingAndNoticesBlobsThatArrive) {
  commit("Invoices.java", kInvoices, "Page invoices");
  run("git config uploadpack.allowFilter true; git clone -q --filter=blob:none file://$PWD ../partial");
  const std::string packs = run("ls ../partial/.git/objects/pack");
  const Outcome outcome = attempt("dejabug -C ../partial check HEAD");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("git fetch --refetch --no-filter"));
  EXPECT_THAT(failure("dejabug -C ../partial check HEAD^"),
              HasSubstr("Orders.java: its content is not in this clone"));
  EXPECT_EQ(run("ls ../partial/.git/objects/pack"), packs);
  EXPECT_EQ(warnings_in(run_json(
                "cd ../partial; git fetch -q --refetch --no-filter; dejabug check HEAD --format json")),
            kCaught);
}

TEST_F(Ordinary, APullInABloblessCloneKeepsTheIndex) {
  run("git config uploadpack.allowFilter true;"
      "for i in $(seq 120); do git update-ref HEAD $(git commit-tree -p HEAD -m Idle HEAD^{tree}); done;"
      "git clone -q --filter=blob:none file://$PWD ../partial; dejabug -C ../partial index");
  commit("Bills.java", java("Bills", kFixed), "Page bills");
  EXPECT_EQ(run("cd ../partial; git pull -q; dejabug hook run 2>&1"), "");
  EXPECT_EQ(run("cd ../partial; git fetch -q; GIT_TRACE=$HOME/trace dejabug check HEAD >&2; grep -c "
                "'diff-tree.*--stdin' ../trace || true"),
            "0\n");
}

TEST_F(Repo, WorksBeforeTheFirstCommitAndTheFirstFix) {
  stage("Invoices.java", kInvoices);
  EXPECT_THAT(run("dejabug check"),
              HasSubstr("No warnings in 1 changed function, from 0 fixes in 0 commits."));
  run("dejabug index; dejabug audit; dejabug replay; dejabug szz");
  commit("Start");
  EXPECT_EQ(check("HEAD")["functions"].size(), 1U);
}

TEST_F(Ordinary, WorksDetachedBareWithSha256AndInASubmodule) {
  commit("Invoices.java", kInvoices, "Page invoices");
  run("git clone -q --bare . ../bare; git init -q -b main --object-format=sha256 ../wide; git fast-export "
      "main | git -C ../wide fast-import --quiet;"
      "git init -q ../outer; cd ../outer; git -c protocol.file.allow=always submodule -q add ../work inner; "
      "git -C ../work checkout -q --detach");
  for (const std::string folder : {".", "../bare", "../wide", "../outer/inner"}) {
    EXPECT_EQ(warnings_in(run_json("dejabug -C " + folder + " check HEAD --format json")), kCaught) << folder;
  }
  EXPECT_THAT(run_json("dejabug -C ../outer check --format json")["functions"], IsEmpty());
  EXPECT_THAT(failure("dejabug -C ../bare check"), HasSubstr("name a commit"));
  EXPECT_THAT(failure("dejabug -C .. check"), HasSubstr("not a git repository"));
}

TEST_F(Ordinary, ACherryPickedFixCountsOnceAndARewrittenOneNotAtAll) {
  run("git checkout -q -b stable HEAD^; git commit -q --allow-empty -m Release; git cherry-pick main; git "
      "checkout -q main; git merge -q --no-edit stable");
  stage("Invoices.java", kInvoices);
  EXPECT_EQ(warnings(), kCaught);
  run("git reset -q --hard " + fix() +
      "; git commit -q --amend -m 'Clamp pages'; git branch -qD stable; git reflog expire --expire=now "
      "--all; git gc -q --prune=now");
  stage("Invoices.java", kInvoices);
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Ordinary, ASquashedFixCountsOnce) {
  run("git checkout -q -b squashed HEAD^; git merge -q --squash main; git commit -qm 'Fix crash (#1)'; git "
      "merge -q --no-edit main");
  stage("Invoices.java", kInvoices);
  EXPECT_EQ(warnings(), kCaught);
  run("git reset -q --hard");
  stage("Orders.java", java("Orders", kBuggy));
  EXPECT_THAT(leads(), ElementsAre("known-bug Orders.java:4"));
}

TEST_F(Ordinary, AMissingBlobIsReportedAsSkipped) {
  write("Lost.java", java("Lost", kFixed));
  stage("Invoices.java", kInvoices);
  const Json report = run_json(
      "id=$(git rev-parse :Lost.java); rm .git/objects/${id:0:2}/${id:2}; dejabug check --format json");
  EXPECT_EQ(warnings_in(report), kCaught);
  EXPECT_EQ(report["skipped"].at(0)["path"], "Lost.java");
}

TEST_F(Ordinary, ACommitDuringAMergeIsJudgedOnlyOnWhatItAdds) {
  run("git checkout -q -b topic");
  commit("Bills.java", java("Bills", kBuggy), "Page bills");
  run("git checkout -q main; git merge -q --no-ff --no-commit topic");
  EXPECT_THAT(check()["functions"], IsEmpty());
  stage("Invoices.java", kInvoices);
  EXPECT_EQ(warnings(), kCaught);
}

TEST_F(Ordinary, GitSettingsChangeNothing) {
  stage("Invoices.java", kInvoices);
  const std::string expected = run("dejabug check");
  write(".git/config",
        read(".git/config") +
            "[diff]\nnoprefix=true\nexternal=false\nalgorithm=patience\nrenames=copies\nrelative="
            "true\norderFile=missing\n"
            "[color]\nui=always\n[core]\nquotepath=true\nautocrlf=true\nabbrev=5\nfsmonitor=touch ran\n"
            "[log]\nshowSignature=true\ndecorate=full\n[i18n]\nlogOutputEncoding=UTF-16\n[format]\npretty="
            "oneline\n");
  EXPECT_EQ(run("rm -r .git/dejabug; LANG=de_DE.UTF-8 LANGUAGE=de dejabug check; test ! -e ran"), expected);
}

TEST_F(Repo, ControlCharactersAndForeignBytesStayText) {
  commit("Orders.java", java("Orders", kBuggy), "Start");
  run("git config i18n.commitEncoding ISO-8859-1");
  commit("Orders.java", java("Orders", kFixed), "Fix crash in caf\xe9 \x1b[2J");
  stage("a\x1b]0;b\n.java",
        java("Invoices", replaced(kBuggy, "from + size;", "from + size; // \x1b[31m \xff \xc2\x9b")));
  const std::string text = run("dejabug check");
  EXPECT_THAT(text, HasSubstr("a\\x1b]0;b\\x0a.java:4: warning"));
  EXPECT_THAT(text, HasSubstr("caf\xc3\xa9 \\x1b[2J"));
  EXPECT_EQ(text.find_first_of("\x1b\x9b"), std::string::npos);
  EXPECT_EQ(check()["findings"][0]["path"], "a\x1b]0;b\n.java");
}

TEST_F(Ordinary, EveryWayToSaveAFileGivesTheSameFindingAndAPatchThatKeepsIt) {
  const std::string source = replaced(kInvoices, "class Invoices {", "class Invoices { // caf\xc3\xa9");
  write("../buggy", source);
  write("../fixed", replaced(source, kBuggy, kFixed));
  for (const std::string save : {"sed 's/$/\\r/'", "sed '1s/^/\\xef\\xbb\\xbf/'",
                                 "iconv -f UTF-8 -t ISO-8859-1", "head -c -1", "iconv -f UTF-8 -t UTF-16"}) {
    run(save + " < ../buggy > Invoices.java; git add -A");
    EXPECT_EQ(warnings(), kCaught) << save;
    if (!save.ends_with("16"))
      run("dejabug check --format patch | git apply; " + save + " < ../fixed | cmp - Invoices.java");
  }
}

TEST_F(Ordinary, AnyPathGivesTheSameFindingAndPatch) {
  for (const std::string path :
       {"a b/\"c\".java", "-x.java", "new\nline.java", "\xe6\x97\xa5\xe6\x9c\xac.java", "LOUD.JAVA"}) {
    stage(path, kInvoices);
    EXPECT_THAT(warnings(), ElementsAre("known-bug " + path + ":4"));
    run("dejabug check --format patch | git apply");
    EXPECT_EQ(read(path), java("Invoices", kFixed));
    run("git reset -q --hard");
  }
}

TEST_F(Ordinary, UsesWhatParsesAndReportsTheRest) {
  stage("Invoices.java",
        java("Invoices",
             std::string(kBuggy) + "<<<<<<< HEAD\n  ) wholly new ( syntax\n=======\n  ]\n>>>>>>> topic\n"));
  const Json report = check();
  EXPECT_EQ(warnings_in(report), kCaught);
  EXPECT_THAT(report["skipped"].at(0)["reason"].get<std::string>(), HasSubstr("does not parse"));
}

TEST_F(Ordinary, WhenNothingCanBeReadItFails) {
  stage("Blob.java", std::string("\0\1\2", 3));
  EXPECT_THAT(failure("dejabug check"), HasSubstr("nothing could be checked: Blob.java: binary"));
  EXPECT_THAT(failure("dejabug -C nowhere check"), HasSubstr("cannot change to nowhere"));
  EXPECT_THAT(failure("dejabug clones nowhere"), HasSubstr("cannot read nowhere"));
  EXPECT_THAT(failure("dejabug clones Blob.java"), HasSubstr("no source file could be read"));
}

TEST_F(Ordinary, ALibraryInTheRepositoryIsNotLoaded) {
  write("libz.so.1", "not a library");
  stage("Invoices.java", kInvoices);
  EXPECT_EQ(warnings(), kCaught);
}

TEST_F(Ordinary, ASettingsFileCannotNameFilesOutsideTheProject) {
  write("../secret", "HEAD\n");
  for (const std::string path : {"../secret", "link", "/etc/passwd"}) {
    run("ln -sf ../secret link; printf '[fixes]\\nfiles = [\"" + path + "\"]' > .dejabug.toml");
    EXPECT_THAT(failure("dejabug check"), HasSubstr("leads outside the project"));
  }
}

}  // namespace
}  // namespace dejabug
