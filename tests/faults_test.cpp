#include <random>

#include "base/text.h"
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

TEST_F(Faults, KillsAtAnyMomentLoseNothing) {
  run("git rev-parse HEAD | dejabug index --fixes -");
  const std::string expected = run("dejabug check --format json");
  for (int round = 0; round < 4; ++round) {
    run("rm .git/dejabug/index.sqlite*");
    for (int step = 1; step <= 5; ++step)
      attempt(fmt::format("timeout -s KILL {}e-3 dejabug index", (step * 40) + (round * 11)));
    EXPECT_EQ(run("dejabug check --format json"), expected);
  }
}

TEST_F(Faults, EightRunsAtOnceAgree) {
  run("rm -r .git/dejabug; for i in 1 2 3 4 5 6 7 8; do dejabug check --format json > ../out$i & done; wait");
  for (int i = 1; i <= 8; ++i) EXPECT_EQ(read(fmt::format("../out{}", i)), clean());
}

TEST_F(Faults, AFullDiskIsAnErrorAndTheNextRunResumes) {
  EXPECT_THAT(failure("rm -r .git/dejabug; ulimit -f 200; dejabug index"), HasSubstr("cannot use the index"));
  EXPECT_EQ(run("dejabug check --format json"), clean());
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

TEST_F(Repo, HugeInputIsHandledOrSkippedWithAReason) {
  const auto repeated = [](std::string_view text, size_t times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
  };
  write("Huge.java", repeated(kBuggy, 50'000));
  write("line.js", "var a = [" + repeated("1,", 500'000) + "];");
  write("deep.c",
        "int f() {\n  return " + repeated("(\n", 100'000) + "1" + repeated(")\n", 100'000) + ";\n}\n");
  write("long.py", "def f():\n" + repeated("    a = g(a)\n", 50'000));
  stage("Fine.java", java("Fine", kBuggy));
  const Json report = check();
  EXPECT_EQ(report["functions"].size(), 1U);
  const std::string skipped = to_text(report["skipped"]);
  for (const char* part : {"larger than 8 MB", "line.js", "deep.c", "f has over"})
    EXPECT_THAT(skipped, HasSubstr(part));
  EXPECT_THAT(run("dejabug clones"), HasSubstr("Skipped"));
}

}  // namespace
}  // namespace dejabug
