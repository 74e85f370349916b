#include <chrono>
#include <random>

#include "base/text.h"
#include "readers.h"
#include "sandbox.h"

namespace dejabug {
namespace {

// A history long enough that an index saves more than once.
class Faults : public Repo {
 protected:
  Faults() {
    std::string stream;
    for (int i = 0; i < 1300; ++i) {
      const std::string message = i % 2 == 0 ? "Page" : "Fix crash";
      const std::string source = java(
          "A", replaced(i % 2 == 0 ? kBuggy : kFixed, "metrics.count", fmt::format("meter{}.count", i / 2)));
      stream += fmt::format(
          "commit refs/heads/main\ncommitter t <t@example.invalid> {} +0000\ndata {}\n{}\nM 644 inline "
          "A{}.java\ndata {}\n{}\n",
          1'700'000'000 + i, message.size(), message, i / 2, source.size(), source);
    }
    write("../stream", stream);
    run("git fast-import --quiet < ../stream; git reset -q --hard");
    stage("Invoices.java", java("Invoices", kBuggy));
    clean_ = run("dejabug check --format json");
    EXPECT_THAT(clean_, HasSubstr("known-bug"));
  }

  const std::string& clean() const { return clean_; }

 private:
  std::string clean_;
};

TEST_F(Faults, TwoHundredKillsLoseNothing) {
  const std::string imported = run("git rev-parse HEAD~3 | tee ../list");
  run("dejabug index --fixes ../list");
  const std::string expected = run("dejabug check --format json");
  const auto start = std::chrono::steady_clock::now();
  run("rm .git/dejabug/index.sqlite*; dejabug index");
  const auto whole =
      std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start).count();
  std::mt19937 random(1);
  for (int round = 0, kills = 0; kills < 200; ++round) {
    run("rm -f .git/dejabug/index.sqlite*");
    // Each run resumes the one before, until one gets to the end.
    for (int step = 0; step < 5; ++step) {
      if (attempt(fmt::format("timeout -s KILL {}e-6 dejabug index --fixes ../list",
                              1 + (random() % (whole / 2))))
              .status == 0)
        break;
      ++kills;
    }
    ASSERT_EQ(read(".git/dejabug/fixes.txt"), imported) << "round " << round;
    ASSERT_EQ(run("dejabug check --format json"), expected) << "round " << round;
  }
}

TEST_F(Faults, EveryCommandGivesTheSameBytesOnAnyNumberOfThreads) {
  run("git commit -qm Add");
  const auto outputs = [&](int threads) {
    return run(fmt::format(R"(rm -r .git/dejabug
      for command in 'check HEAD --format sarif' 'check HEAD --classifier knn' 'audit --format html' 'replay --format jsonl' szz \
          'clones --all --format json' 'clones --semantic' 'similar A1.java --history' 'train . --versions 40 --epochs 1 -o ../model'; do
        dejabug -j {} $command
      done; cksum ../model)",
                           threads));
  };
  EXPECT_TRUE(outputs(1) == outputs(7));
}

TEST_F(Faults, EightRunsAtOnceAgree) {
  run("rm -r .git/dejabug; for i in 1 2 3 4 5 6 7 8; do dejabug check --format json > ../out$i & done; wait");
  for (int i = 1; i <= 8; ++i) EXPECT_EQ(read(fmt::format("../out{}", i)), clean());
}

TEST_F(Repo, WhereSharedMemoryCannotWorkRunsTakeTurns) {
  commit_bug_and_fix();
  stage("Invoices.java", java("Invoices", kBuggy));
  run("mkdir -p .git/dejabug/index.sqlite-shm");
  EXPECT_EQ(run("for i in 1 2 3 4; do dejabug check 2>&1 & done | grep -c '^1 warning'; test -s "
                ".git/dejabug/index.sqlite"),
            "4\n");
}

TEST_F(Repo, CommitsThatNothingReachesLeaveTheIndex) {
  commit_bug_and_fix();
  run("for i in $(seq 30); do sed -i \"s/items.size()/& - $i/\" Orders.java; git commit -qam 'Fix a crash'; "
      "done;"
      "dejabug index; git reset -q --hard HEAD~30");
  const auto size = [&] { return std::stoi(run("dejabug index >&2; stat -c %s .git/dejabug/index.sqlite")); };
  const int with_reflog = size();
  run("git reflog expire --expire=now --all");
  const int swept = size();
  EXPECT_LT(swept, with_reflog);
  run("rm -r .git/dejabug");
  EXPECT_EQ(swept, size());
}

TEST_F(Faults, AFullDiskIsAnErrorAndTheNextRunResumes) {
  EXPECT_THAT(failure("rm -r .git/dejabug; ulimit -f 200; dejabug index"), HasSubstr("cannot use the index"));
  EXPECT_EQ(run("dejabug check --format json"), clean());
  const std::string list =
      run("git rev-parse HEAD | dejabug index --fixes - >&2; cat .git/dejabug/fixes.txt");
  EXPECT_THAT(failure("git rev-list HEAD > ../all; ulimit -f 20; dejabug index --fixes ../all"),
              HasSubstr("cannot write"));
  EXPECT_EQ(read(".git/dejabug/fixes.txt"), list);
  EXPECT_THAT(failure("dejabug check > /dev/full"), HasSubstr("cannot write the output"));
}

TEST_F(Faults, AnAlteredOrTruncatedIndexNeverGivesAnotherAnswer) {
  const std::string path = ".git/dejabug/index.sqlite";
  const std::string whole = read(path);
  std::mt19937 random(1);
  for (int round = 0; round < 12; ++round) {
    std::string damaged = whole;
    if (round % 4 == 0) damaged.resize(random() % whole.size());
    for (int i = 0; round % 4 != 0 && i < 30; ++i)
      damaged[random() % (round % 4 == 1 ? 200 : whole.size())] ^= 0x55;
    write(path, damaged);
    EXPECT_EQ(run("dejabug check --format json"), clean()) << "round " << round;
  }
}

TEST_F(Faults, AReadOnlyRepositoryStillGetsItsAnswer) {
  // Root may write anywhere, so a folder in place of the lock file stands in for lacking permission.
  const std::string index = read(".git/dejabug/index.sqlite");
  const Outcome outcome =
      attempt("rm .git/dejabug/lock; mkdir .git/dejabug/lock; dejabug check --format json");
  EXPECT_EQ(outcome.out, clean());
  EXPECT_THAT(outcome.err, HasSubstr("is not kept"));
  run("git commit -qm Add; dejabug audit");
  EXPECT_TRUE(read(".git/dejabug/index.sqlite") == index);
}

TEST_F(Faults, GrowingACommitAtATimeEqualsBuildingAtOnce) {
  run("rm -r .git/dejabug; for back in 1200 40 $(seq 20 -1 1); do dejabug check HEAD~$back; done");
  EXPECT_EQ(run("dejabug check --format json"), clean());
  EXPECT_EQ(run("rm -r .git/dejabug; dejabug -j 1 check --format json"), clean());
}

TEST(Readers, AcceptTheirSampleAndSurviveDamageToIt) {
  std::mt19937 random(1);
  for (const Reader& reader : readers()) {
    const std::string sample = reader.sample();
    EXPECT_TRUE(reader.accepts(sample)) << reader.name;
    for (int round = 0; round < 200; ++round) {
      std::string damaged = sample;
      damaged[random() % damaged.size()] = static_cast<char>(random());
      damaged.erase(random() % damaged.size(), round % 2 == 0 ? 0 : random() % 40);
      EXPECT_NO_THROW(reader.accepts(damaged)) << reader.name << ", round " << round;
    }
  }
}

}  // namespace
}  // namespace dejabug
