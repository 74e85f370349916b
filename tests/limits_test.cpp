#include "sandbox.h"

namespace dejabug {
namespace {

std::string repeated(std::string_view text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

class Limits : public Repo {
 protected:
  // Under a cap of 2 GB, which sanitizers need more address space than.
  std::string run_capped(const std::string& command) const {
    return run(std::string(DEJABUG_SANITIZE).empty() ? "ulimit -v 2000000; " + command : command);
  }
};

TEST_F(Limits, HugeInputIsHandledOrSkippedWithAReason) {
  commit_bug_and_fix();
  write("Huge.java", repeated(kBuggy, 450'000));
  write("line.js", "var a = [" + repeated("1,", 500'000) + "];");
  write("late_line.js",
        repeated("f();\n", 10'000) + "function g() { return a" + repeated("+a", 500'000) + "; }");
  write("parentheses.c",
        "int f() {\n  return " + repeated("(\n", 100'000) + "1" + repeated(")\n", 100'000) + ";\n}\n");
  write("blocks.c", "void f()\n" + repeated("{\n", 100'000) + repeated("}\n", 100'000));
  write("closures.js", repeated("f(() => {\n", 100'000) + repeated("})\n", 100'000));
  write("wrappers.js", repeated("f(() => {\n", 40'000) + "function g() {}" + repeated("})\n", 40'000));
  write("Classes.java", repeated("class A {\n", 100'000) + repeated("}\n", 100'000));
  write("long.py", "def f():\n" + repeated("    a = g(a)\n", 50'000));
  stage("Fine.java", java("Fine", kBuggy));
  const Json report = parse_json(run_capped("dejabug -j 2 check --format json"));
  EXPECT_THAT(warnings_in(report), ElementsAre("known-bug Fine.java:4"));
  const std::string skipped = to_text(report["skipped"]);
  for (const char* part : {"larger than 8 MB", "\"line.js", "late_line.js", "parentheses.c", "blocks.c",
                           "closures.js", "long.py"})
    EXPECT_THAT(skipped, HasSubstr(part));
  commit("Fix a crash");
  for (const std::string command : {"clones", "audit", "replay --format jsonl"})
    EXPECT_THAT(run_capped("dejabug -j 2 " + command), HasSubstr("Huge.java")) << command;
}

TEST_F(Limits, AFunctionJustInsideThemCanBeRewrittenWhole) {
  const auto source = [](std::string_view callee) {
    std::string text = "def f(a):\n";
    for (int i = 0; i < 9'900; ++i) text += fmt::format("    a = {}(a, {})\n", callee, i);
    return text;
  };
  commit("a.py", source("g"), "Start");
  commit("a.py", source("h"), "Fix a crash");
  stage("a.py", source("g"));
  EXPECT_THAT(leads_in(parse_json(run_capped("dejabug -j 2 check --format json"))),
              ElementsAre("known-bug a.py:2"));
}

TEST_F(Limits, AClonePairIsFoundAmongFiveMillionLines) {
  for (int file = 0; file < 1000; ++file) {
    std::string members;
    for (int i = 0; i < 1000; ++i)
      members += fmt::format("  int f{}(int a) {{\n    a++;\n    return g{}(a);\n  }}\n\n", i, file);
    write(fmt::format("C{}.java", file), java("C", members + std::string(file % 500 == 0 ? kBuggy : "")));
  }
  EXPECT_THAT(run_capped("dejabug -j 2 clones --no-index --min-tokens 30"),
              HasSubstr("1 group in 1000 files"));
}

TEST_F(Limits, AFixIsRememberedAcrossAHundredThousandCommits) {
  commit_bug_and_fix();
  std::string stream = "reset refs/heads/main\nfrom refs/heads/main^0\n";
  for (int i = 0; i < 100'000; ++i) {
    stream += fmt::format("commit refs/heads/main\ncommitter t <t@example.invalid> {} +0000\ndata 2\nGo\n",
                          1'710'000'000 + i);
    if (i % 10 == 0)
      stream += fmt::format("M 644 inline a.c\ndata <<END\nint f() {{ return {}; }}\nEND\n", i);
  }
  write("../stream", stream);
  run("git fast-import --quiet < ../stream; git reset -q --hard");
  stage("Invoices.java", java("Invoices", kBuggy));
  EXPECT_THAT(run_capped("dejabug -j 2 check"),
              HasSubstr("1 warning in 1 changed function, from 1 fix in 100002 commits"));
}

}  // namespace
}  // namespace dejabug
