// The level below a warning, and the judge that decides between the two.

#include <random>

#include "base/text.h"
#include "judge/judge.h"
#include "sandbox.h"

namespace dejabug {
namespace {

using testing::SizeIs;

// Functions that share one call and nothing else.
class Leads : public Repo {
 protected:
  Leads() {
    write("ring.c", kRing);
    write("mail.c",
          "int deliver(struct mail *mail, char *to)\n{\n  while (mail->retries--)\n    sleep(PAUSE);\n"
          "  strncpy(mail->owner, to, NAME_SIZE);\n  return queue_mail(mail);\n}\n");
    write("disk.c",
          "void label(struct disk *disk, char *text)\n{\n  sync_disk(disk);\n"
          "  strncpy(disk->title, text, NAME_SIZE);\n  disk->dirty = 1;\n}\n");
    commit("Start");
    stage("ring.c", replaced(kRing, "NAME_SIZE)", "NAME_SIZE - 1)"));
  }

  static constexpr std::string_view kRing =
      "void join(struct ring *ring, char *name)\n{\n  lock_ring(ring);\n"
      "  strncpy(ring->name, name, NAME_SIZE);\n  ring->members++;\n  unlock_ring(ring);\n}\n";
};

TEST_F(Leads, NameOtherUsesOfOneCallAndAskAQuestion) {
  const Json report = check("--leads 5");
  EXPECT_THAT(warnings_in(report), IsEmpty());
  EXPECT_THAT(leads_in(report),
              testing::UnorderedElementsAre("missed-copy mail.c:5", "missed-copy disk.c:4"));
  EXPECT_GE(report["leads"][0]["confidence"], report["leads"][1]["confidence"]);
  EXPECT_EQ(report["leads"][0]["edit"]["function"], "join");
  expect_snapshot("leads.txt", run("dejabug check --leads 1"));
}

TEST_F(Leads, NeverFailAGateOrEnterAPatch) {
  EXPECT_THAT(run("dejabug check --leads 5 --fail-on warning"), HasSubstr("2 leads"));
  EXPECT_THAT(run("dejabug check --leads 5 --fail-on note"), HasSubstr("2 leads"));
  EXPECT_EQ(run("dejabug check --leads 5 --format patch"), "");
}

TEST_F(Leads, ObeyIgnoreCommentsAndExcludedPaths) {
  write("mail.c", replaced(read("mail.c"), "NAME_SIZE);", "NAME_SIZE); // dejabug:ignore"));
  stage(".dejabug.toml", "[paths]\nexclude = ['disk.c']\n");
  EXPECT_THAT(leads("--leads 5"), IsEmpty());
}

TEST_F(Repo, AnAcceptedWarningDoesNotComeBackAsALead) {
  commit_bug_and_fix();
  stage("Invoices.java", java("Invoices", kBuggy));
  run("dejabug check --write-baseline");
  write(".dejabug.toml", "[check]\nmin_confidence = 0.9\n");
  EXPECT_THAT(leads(), IsEmpty());
  run("rm .dejabug-baseline");
  EXPECT_THAT(leads(), ElementsAre("known-bug Invoices.java:4"));
}

TEST_F(Repo, OneMoreCopyOfWhatTheProjectHasLongLivedWithIsNoWarning) {
  for (const std::string name : {"A", "B", "C", "D"}) write(name + ".java", java(name, kBuggy));
  commit_bug_and_fix();
  run("GIT_COMMITTER_DATE=2025-03-02T12:00:00Z GIT_AUTHOR_DATE=2025-03-02T12:00:00Z git commit -q "
      "--allow-empty -m Later");
  stage("Invoices.java", java("Invoices", kBuggy));
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_THAT(leads(), ElementsAre("known-bug Invoices.java:4"));
}

TEST_F(Repo, ThreeLeadsAreShownUnlessASettingOrOptionSaysOtherwise) {
  const auto source = [](std::string_view sign) {
    std::string members;
    for (int i = 0; i < 5; ++i) members += fmt::format("  int f{0}() {{ return {1}a{0}; }}\n", i, sign);
    return java("Signs", members);
  };
  commit("Signs.java", source(""), "Start");
  commit("Signs.java", source("-"), "Fix wrong signs");
  run("git revert -n HEAD");
  EXPECT_THAT(leads(), SizeIs(3));
  EXPECT_THAT(run("dejabug check"), HasSubstr("--leads N"));
  EXPECT_THAT(leads("--leads 9"), SizeIs(5));
  write(".dejabug.toml", "[check]\nleads = 0\n");
  EXPECT_THAT(run("dejabug check"), Not(HasSubstr("lead")));
}

TEST_F(Repo, ManyCopiesAreSummarisedAndNoneIsDropped) {
  constexpr size_t kCopies = 40;
  for (size_t i = 0; i <= kCopies; ++i) {
    const std::string name = fmt::format("Pager{}", i);
    write(name + ".java", java(name, replaced(kBuggy, "\"pages\"", '"' + name + '"')));
  }
  commit("Add paging");
  run("sed -i 's/from + size;/Math.min(from + size, items.size());/' Pager0.java; git add -A");
  EXPECT_THAT(check()["findings"].at(0)["copies"], SizeIs(kCopies));
  EXPECT_THAT(run("dejabug check"), HasSubstr("and 27 more"));
}

TEST(Judge, ItsFileReadsBackAndNamesAnUnknownClue) {
  const std::string text = Judge::shipped().serialize();
  EXPECT_EQ(text, read_file(DEJABUG_SOURCE "/models/judge.txt"));
  EXPECT_THAT([&] { Judge::parse(replaced(text, " fit ", " fat ")); },
              testing::ThrowsMessage<Error>(HasSubstr("needs the clue fat")));
}

TEST(Judge, AClueThatCanOnlyHelpNeverHurts) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    Evidence evidence;
    for (size_t clue = 0; clue < Clue::kCount; ++clue) evidence.set(clue, (random() % 9) / 4.0);
    const double before = Judge::shipped().of_trees(evidence);
    for (size_t clue = 0; clue < Clue::kCount; ++clue) {
      Evidence more = evidence;
      more.add(clue, kClues[clue].direction);
      ASSERT_GE(Judge::shipped().of_trees(more), before) << kClues[clue].name;
    }
  }
}

}  // namespace
}  // namespace dejabug
