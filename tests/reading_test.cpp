// What is read, and what is left out.

#include "base/text.h"
#include "changes/edit.h"
#include "changes/file_kinds.h"
#include "sandbox.h"

namespace dejabug {
namespace {

Strings units_in(const std::string& path, std::string text) {
  Strings names;
  for (const PlacedFunction& unit :
       SourceFile::from_bytes(*language_of_path(path), std::move(text)).extract().functions)
    names.push_back(unit->name);
  return names;
}

constexpr std::string_view kScript = R"(  const from = number * size;
  const to = from + size;
  const out = [];
  for (let i = from; i < to; i++) {
    if (rows[i].hidden) continue;
    out.push(render(rows[i], i - from));
  }
)";

TEST(Reading, NoLiteralOrCommentHidesOrInventsAFunction) {
  const std::string next = "function next(a) { return a; }\n";
  for (const char* first : {"function first(a) { return `x${a ? `}${a}` : '`'}`; }\n",
                            "function first(a) { return /[}'`]\\//.test(a); }\n",
                            "function first(a) { if (a) /}/.test(a); return a++ / 2; }\n"})
    EXPECT_THAT(units_in("a.js", first + next), ElementsAre("first", "next")) << first;
  EXPECT_THAT(units_in("a.rs", "/* /* */\nfn hidden() { a(); }\n*/\nfn seen() { b(); }\n"),
              ElementsAre("seen"));
  EXPECT_THAT(units_in("a.kt", "/* /* */\nfun hidden() { a() }\n*/\nfun seen() { b() }\n"),
              ElementsAre("seen"));
  EXPECT_THAT(units_in("a.cpp", "auto first() { return R\"x( )\" } )x\"; }\nint next() { return 1; }\n"),
              ElementsAre("first", "next"));
}

TEST(Reading, FindsCodeInLessUsualFilesAndForms) {
  const auto expect = [](const std::string& path, const std::string& text, const std::string& name) {
    EXPECT_THAT(units_in(path, text), testing::Contains(name)) << path;
  };
  expect("bin/tool", "#!/usr/bin/env -S python3.12 -u\ndef run(a):\n    return a\n", "run");
  expect("bin/tool", "\xEF\xBB\xBF#!/usr/bin/ruby\r\ndef run(a)\r\n  a\r\nend\r\n", "run");
  expect("Rakefile", "def build(a)\n  sh a\nend\n", "build");
  expect("a.svelte", "<script>\nfunction go(a) { return a; }\n</script>\n<p>It's {go(1)}</p>\n", "go");
  expect("a.cppm", "export module a;\nexport {\nint half(int n) { return n / 2; }\n}\n", "half");
  expect("a.c", "char *\nname(a, b)\n  int a;\n  char *b;\n{\n  return b + a;\n}\n", "name");
  expect("a.js", "// @flow\nfunction size(a: ?string): number { return a.length; }\n", "size");
  expect("a.py", "def one(a):\r  return a\r\rdef two(a):\r  return -a\r", "two");
  EXPECT_THAT(
      units_in("a.php",
               "<?php\nclass A {\n  public string $name {\n    get { return trim($this->name); }\n  }\n}\n"),
      testing::Contains(HasSubstr("name")));
  EXPECT_THAT(units_in("bin/tool", "#!/bin/sh\nrun() { ls; }\n"), IsEmpty());
}

TEST_F(Repo, WarnsInCallbacksTopLevelCodeAndTables) {
  const auto expect_copy = [&](const std::string& name, const std::string& text, std::string_view from,
                               std::string_view to) {
    write(name + "1.js", text);
    commit(name + "2.js", text, "Add two");
    stage(name + "1.js", replaced(text, from, to));
    EXPECT_THAT(run("dejabug check --format lines"), HasSubstr(name + "2.js"));
    run("git reset -q --hard; git rm -q '*.js'");
  };
  const std::string fixed = "Math.min(from + size, rows.length)";
  expect_copy("top", std::string(kScript), "from + size", fixed);
  expect_copy(
      "route",
      fmt::format(
          "routes(() => {{\napp.get('/a', (rows, number, size) => {{\n{}}});\napp.listen(80);\n}});\n",
          kScript),
      "from + size", fixed);
  expect_copy("table",
              "const LIMITS = {\n  upload: 10 * 1024,\n  header: 8 * 1024,\n  cookie: 4096,\n  query: "
              "2048,\n  depth: 32,\n  fields: 1000,\n  parts: 64,\n};\n",
              "10 * 1024", "10 * 1024 * 1024");
}

TEST_F(Repo, ATopLevelEditThatBindsANameIsNotSuggested) {
  const std::string script =
      "rows = load(path, 'orders')\nfirst = number * size\nlast = first + size\nfor row in "
      "rows[first:last]:\n    render(row, first)\nmetrics.count('pages', number)\n";
  write("a.py", script);
  commit("b.py", "from math import limit\n\n\ndef f():\n    pass\n\n\n" + script, "Add scripts");
  for (const auto& [line, is_offered] : {std::pair("last = min(first + size, len(rows))", true),
                                         {"limit = len(rows)\nlast = min(first + size, limit)", false}}) {
    stage("a.py", replaced(script, "last = first + size", line));
    const Json copy = check()["findings"][0]["copies"][0];
    EXPECT_EQ(copy["path"], "b.py");
    EXPECT_EQ(copy.contains("suggestion"), is_offered);
  }
}

TEST_F(Repo, AnEditToAClosureNeedsItsLocalsInScope) {
  for (const std::string inner : {"", "\t\t\terr := flush(old)\n\t\t\tnote(err)\n"}) {
    const std::string closure = "\tdefer func() {\n\t\tif old != nil {\n\t\t\tstop(old, timeout)\n" + inner +
                                "\t\t\tregistry.Remove(old.name, true)\n\t\t\tmetrics.Count(\"stops\", "
                                "old.port)\n\t\t\tpool.Release(old.socket, grace)\n\t\t}\n\t}()\n";
    const std::string declared = "\terr := listen()\n\treport(err)\n";
    const std::string source = fmt::format("package a\n\nfunc start() {{\n{}{}}}\n", declared, closure);
    std::string other = fmt::format("package a\n\nfunc other() {{\n{}{}", closure, declared);
    for (int line = 0; line < 30; ++line) other += fmt::format("\ttable[{}] = load(a, b)\n", line);
    write("a.go", source);
    commit("b.go", other + "}\n", "Add servers");
    stage("a.go", replaced(source, "old != nil", "old != nil && err == nil"));
    const Json copy = check()["findings"][0]["copies"][0];
    EXPECT_EQ(copy["path"], "b.go");
    EXPECT_FALSE(copy.contains("suggestion"));
  }
}

TEST_F(Repo, TablesWithTheSameKeysAreNoCopies) {
  const std::string table =
      "'use strict';\nconst META = {\n  type: 'problem',\n  text: 'NAME',\n  url: 'docs/NAME',\n  id: 'rule "
      "NAME',\n  "
      "advised: false,\n  fixable: null,\n  schema: [],\n};\n";
  write("a.js", replaced(table, "NAME", "one"));
  commit("b.js", replaced(table, "NAME", "two"), "Add rules");
  stage("a.js", replaced(replaced(table, "NAME", "one"), "false", "true"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Repo, ListsAClonedCallbackOnce) {
  const std::string text = fmt::format(
      "export function create(context) {{\n  function visit(rows, number, size) {{\n{}  return out;\n}}\n  "
      "return {{ visit }};\n}}\n",
      kScript);
  write("a.js", text);
  write("b.js", text);
  const Json groups = run_json("dejabug clones --format json")["groups"];
  ASSERT_EQ(groups.size(), 1U);
  EXPECT_EQ(groups[0]["members"].size(), 2U);
}

TEST(Kinds, AreGuessedFromWholeWordsAndHeaders) {
  const Settings settings;
  const FileKinds kinds(settings);
  for (const char* path :
       {"latest-news/a.js", "contest/a.py", "src/attest.c", "src/com/example/A.java", "distance/a.go"})
    EXPECT_EQ(kinds.of_path(path), FileKind::Product) << path;
  for (const char* path : {"tests/a.js", "a_test.go", "src/ATest.java", "App.Tests/A.cs", "e2e-tests/a.ts"})
    EXPECT_EQ(kinds.of_path(path), FileKind::Test) << path;
  EXPECT_TRUE(looks_generated("// Code generated by stringer. DO NOT EDIT.\npackage a\n"));
  EXPECT_TRUE(looks_generated("/*! app */\n/******/ (() => { // webpackBootstrap\n"));
  EXPECT_TRUE(looks_generated("(function e(t,n,r){return s})({1:[function(require,module,exports){\n"));
  EXPECT_FALSE(looks_generated("const start = '/******/ (() => { // webpackBootstrap';\n"));
  EXPECT_FALSE(looks_generated("// Checks the tokens generated by the server.\nint a;\n"));
  EXPECT_FALSE(looks_generated("int a;\nconst char* mark = \"\\\n@generated\";\n"));
}

TEST(Kinds, OnlyRealLoggingIsATrace) {
  const auto is_logging = [](const std::string& language, std::string_view statement) {
    const FunctionPointer function =
        extract_snippet(*language_named(language), fmt::format("void f(int a) {{ {} }}", statement));
    return is_trace(*function, function->statements.at(1));
  };
  for (const char* statement :
       {"log_error(\"bad %d\", a);", "wal_log(LEVEL, \"x\");", "DEBUGF(a);", "printf(\"a\");"})
    EXPECT_TRUE(is_logging("c", statement)) << statement;
  for (const char* statement : {"wal_log_flush(a);", "log_rotate();", "trace_ray(a);"})
    EXPECT_FALSE(is_logging("c", statement)) << statement;
  EXPECT_TRUE(is_logging("java", "logger.warn(a);"));
  EXPECT_FALSE(is_logging("java", "log.append(a);"));
}

TEST_F(Repo, EveryCommandGoesByTheSameKindsAndCountsWhatItLeavesOut) {
  commit_bug_and_fix();
  write("made/A.java", java("A", kBuggy));
  write("tests/B.java", java("B", kBuggy));
  write("vendor/C.java", "// @generated\n" + java("C", kBuggy));
  write("run.sh", "ls\n");
  write("bin/start", "#!/bin/sh\nls\n");
  write("notes", "No code.\n");
  write(".gitattributes", "made/** linguist-generated\r\nvendor/** -linguist-generated\r\n");
  run("git add -A");
  EXPECT_THAT(warnings(), ElementsAre("known-bug vendor/C.java:5"));
  EXPECT_THAT(run("dejabug check"), HasSubstr("Left out: 1 generated file, 2 files in other languages."));
  commit("Add files");
  EXPECT_THAT(warnings_in(run_json("dejabug replay --format jsonl | tail -1")),
              ElementsAre("known-bug vendor/C.java:5"));
  EXPECT_THAT(run("dejabug audit"),
              HasSubstr("Left out: 1 test file, 1 generated file, 2 files in other languages."));
  const Json clones = run_json("dejabug clones --format json");
  EXPECT_EQ(clones["hidden"]["files"], 1);
  EXPECT_EQ(clones["left_out"]["other_languages"], 2);

  write(".dejabug.toml", "[paths]\nproduct = ['tests/', 'made/']\nvendored = ['vendor/']\n");
  EXPECT_THAT(warnings_in(run_json("dejabug audit --format json")),
              testing::UnorderedElementsAre("known-bug made/A.java:4", "known-bug tests/B.java:4"));
}

}  // namespace
}  // namespace dejabug
