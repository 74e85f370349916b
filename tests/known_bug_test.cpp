#include "base/text.h"
#include "sandbox.h"

namespace dejabug {
namespace {

using KnownBug = Repo;

const std::string kRenamed =
    replaced(replaced(replaced(kBuggy, "items", "rows"), "from", "first"), "page(", "slice(");

constexpr std::string_view kUnguarded = R"(    void close(Session session) {
        Channel channel = registry.remove(session.id());
        channel.flush(FLUSH_TIMEOUT);
        listeners.fire(Events.CLOSED, session);
    }
)";
const std::string kGuarded =
    replaced(kUnguarded, "        channel.flush",
             "        if (channel == null) {\n            return;\n        }\n        channel.flush");

TEST_F(Sandbox, TheDemoShowsACaughtBug) {
  expect_snapshot("demo.txt", run("\"$SOURCE/scripts/make-demo\" .; dejabug check"));
}

TEST_F(KnownBug, IsFoundInAnotherFileUnderOtherNames) {
  const std::string fix = commit_bug_and_fix();
  stage("Invoices.java", java("Invoices", kRenamed));
  const Json report = check();
  ASSERT_THAT(warnings_in(report), ElementsAre("known-bug Invoices.java:4"));
  EXPECT_EQ(report["findings"][0]["fix"]["commit"], fix);
  EXPECT_EQ(report["findings"][0]["function"], "Invoices.slice");
  EXPECT_THAT(report["findings"][0]["suggestion"].get<std::string>(),
              HasSubstr("int to = Math.min(first + size, rows.size());"));
  EXPECT_TRUE(report["commit"].is_null());
  EXPECT_EQ(report["functions"][0]["added_lines"], 6);
}

TEST_F(KnownBug, IsFoundInsideALargerFunction) {
  commit_bug_and_fix();
  const std::string other_work =
      "        for (Probe probe : Probes.active()) {\n            probe.mark(clock.now());\n        }\n";
  stage("Invoices.java",
        java("Invoices", replaced(kBuggy, "        int from",
                                  other_work + "        audit.record(user);\n        int from")));
  EXPECT_THAT(warnings(), ElementsAre("known-bug Invoices.java:8"));
}

TEST_F(KnownBug, IsFoundWhereAGuardIsMissing) {
  commit("Server.java", java("Server", kUnguarded), "Close sessions");
  commit("Server.java", java("Server", kGuarded), "Fix NPE when a session closes twice");
  stage("Proxy.java", java("Proxy", replaced(kUnguarded, "channel", "link")));
  EXPECT_THAT(warnings(), ElementsAre("known-bug Proxy.java:4"));
  run("dejabug check --format patch | git apply --index");
  EXPECT_EQ(read("Proxy.java"), java("Proxy", replaced(kGuarded, "channel", "link")));
  EXPECT_THAT(warnings(), IsEmpty());

  stage("Proxy.java", java("Proxy", replaced(kUnguarded, "        channel.flush",
                                             "        requireOpen(channel);\n        channel.flush")));
  EXPECT_THAT(warnings(), IsEmpty()) << "another guard stands in the gap";
}

TEST_F(KnownBug, IsQuietOnFixedMovedOrUntouchedCode) {
  commit_bug_and_fix();
  stage("Invoices.java", java("Invoices", kFixed));
  EXPECT_THAT(warnings(), IsEmpty());
  commit("Invoices.java", java("Invoices", kRenamed), "Page invoices");

  run("git mv Invoices.java Bills.java");
  EXPECT_THAT(check()["functions"], IsEmpty());
  stage("Bills.java",
        java("Bills", replaced(kRenamed, "        return", "        log.info(\"paged\");\n        return")));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(KnownBug, UsesOnlyAncestorsUnlessToldOtherwise) {
  run("git commit -q --allow-empty -m Start; git branch topic");
  commit_bug_and_fix();
  run("dejabug index; git checkout -q topic");
  commit("Invoices.java", java("Invoices", kRenamed), "Page invoices");
  EXPECT_THAT(warnings("HEAD"), IsEmpty());
  EXPECT_THAT(warnings("HEAD --history main"), ElementsAre("known-bug Invoices.java:4"));
  EXPECT_THAT(warnings("main..topic"), ElementsAre("known-bug Invoices.java:4"));
  commit("Invoices.java", java("Invoices", kFixed), "Tidy");
  EXPECT_THAT(warnings("main..topic"), IsEmpty()) << "a range is judged by its net change";
}

TEST_F(KnownBug, FailOnSetsTheExitStatus) {
  commit_bug_and_fix();
  EXPECT_EQ(attempt("dejabug check --fail-on note").status, 0);
  stage("Invoices.java", java("Invoices", kRenamed));
  EXPECT_EQ(attempt("dejabug check").status, 0);
  EXPECT_EQ(attempt("dejabug check --fail-on warning").status, 1);
  EXPECT_EQ(attempt("dejabug check --fail-on known-bug").status, 1);
  EXPECT_THAT(failure("dejabug check no-such-branch"), HasSubstr("'no-such-branch' is not a commit"));
}

TEST_F(KnownBug, AuditFindsTheCopyThatLivesOnAndPatchesIt) {
  commit("Invoices.java", java("Invoices", kRenamed), "Page invoices");
  commit_bug_and_fix();
  EXPECT_THAT(warnings_in(run_json("dejabug audit --format json")), ElementsAre("known-bug Invoices.java:4"));
  run("dejabug audit --format patch | git apply; git commit -qam 'Bound the page'");
  EXPECT_THAT(run("dejabug audit"), HasSubstr("No warnings in 2 functions"));
}

TEST_F(KnownBug, IsNoWarningWhereTheFixMendedASlipOfCopyAndPaste) {
  const std::string by_key =
      "    Item removeKey(Table table, int at) {\n        table.lock(WRITE);\n        Item item = "
      "table.findKey(at);\n        table.unlink(item, at);\n        table.unlock(WRITE);\n        return "
      "item;\n    }\n";
  const std::string by_index = replaced(by_key, "Key", "Index");
  commit("Store.java", java("Store", replaced(by_key, "findKey", "findIndex") + by_index), "Remove items");
  stage("Store.java", java("Store", by_key + by_index));
  EXPECT_THAT(warnings(), IsEmpty());
  commit("Fix removal of the wrong item");
  EXPECT_THAT(warnings_in(run_json("dejabug audit --format json")), IsEmpty());
}

TEST_F(KnownBug, APatchAddsTheBracesThatItsEditNeeds) {
  const std::string leaky =
      "int load(char *name)\n{\n  char *data = malloc(SIZE);\n  if(read_into(name, data) < 0)\n    return "
      "ERR_READ;\n  publish(name, data);\n  return 0;\n}\n";
  const std::string tight =
      replaced(replaced(leaky, "< 0)\n", "< 0) {\n    free(data);\n"), "ERR_READ;\n", "ERR_READ;\n  }\n");
  commit("a.c", leaky, "Load files");
  commit("a.c", tight, "Fix a memory leak");
  stage("b.c", replaced(leaky, "data", "bytes"));
  run("dejabug check --format patch | git apply");
  EXPECT_EQ(read("b.c"), replaced(tight, "data", "bytes"));
}

TEST_F(KnownBug, IsFoundAndPatchedInEveryLanguage) {
  const std::vector<std::pair<std::string, std::string>> samples = {
      {"c",
       "int page(int v, int size) {\n  int end = offset(v) + size;\n  touch(cache, end);\n  return "
       "slice(items, v, end);\n}\n"},
      {"cpp",
       "int A::page(int v, int size) {\n  auto end = offset(v) + size;\n  cache_.touch(end);\n  return "
       "slice(items_, v, end);\n}\n"},
      {"cs",
       "class A {\n  int Page(int v, int size) {\n    var end = offset(v) + size;\n    cache.Touch(end);\n   "
       " return Slice(items, v, end);\n  }\n}\n"},
      {"go",
       "package a\n\nfunc page(v int, size int) int {\n\tend := offset(v) + "
       "size\n\tcache.Touch(end)\n\treturn slice(items, v, end)\n}\n"},
      {"js",
       "const page = (v, size) => {\n  const end = offset(v) + size;\n  cache.touch(end);\n  return "
       "slice(items, v, end);\n};\n"},
      {"ts",
       "class A {\n  page(v: number, size: number) {\n    const end = offset(v) + size;\n    "
       "cache.touch(end);\n    return slice(items, v, end);\n  }\n}\n"},
      {"kt",
       "fun page(v: Int, size: Int): Int {\n  val end = offset(v) + size\n  cache.touch(end)\n  return "
       "slice(items, v, end)\n}\n"},
      {"py",
       "class A:\n    def page(self, v, size):\n        end = offset(v) + size\n        "
       "self.cache.touch(end)\n        return slice(self.items, v, end)\n"},
      {"rb",
       "def page(v, size)\n  last = offset(v) + size\n  @cache.touch(last)\n  slice(@items, v, last)\nend\n"},
      {"rs",
       "fn page(v: usize, size: usize) -> usize {\n    let end = offset(v) + size;\n    CACHE.touch(end);\n  "
       "  slice(ITEMS, v, end)\n}\n"},
      {"php",
       "<?php\nfunction page($v, $size) {\n  $end = offset($v) + $size;\n  Cache::touch($end);\n  return "
       "slice(ITEMS, $v, $end);\n}\n"}};
  for (const auto& [extension, buggy] : samples) {
    // Some of these are too short to be sure of.
    write(".dejabug.toml", "[check]\nmin_confidence = 0.05\n");
    const std::string fixed = replaced(buggy, ") + ", ") - 1 + ");
    commit("old." + extension, buggy, "Add paging");
    commit("old." + extension, fixed, "Fix an off-by-one error in paging");
    stage("new." + extension, replaced(buggy, "size", "count"));
    run("dejabug check --format patch | git apply");
    EXPECT_EQ(read("new." + extension), replaced(fixed, "size", "count"));
    run("git rm -qrf .; git update-ref -d HEAD");
  }
}

TEST_F(KnownBug, ThePapersClassifierNamesTheInducingChangeAndItsFix) {
  const std::string fix = commit_bug_and_fix();
  stage("Invoices.java", java("Invoices", kBuggy));
  for (const std::string kernel : {"stk", "sstk", "ptk"}) {
    const Json finding = check("--classifier knn --kernel " + kernel)["findings"].at(0);
    EXPECT_EQ(finding["kind"], "resembles-bug");
    EXPECT_EQ(finding["fix"]["commit"], fix);
    EXPECT_EQ(finding["inducing"]["commit"], trim(run("git rev-parse HEAD^")));
  }
  stage("Invoices.java", java("Invoices", kFixed));
  EXPECT_THAT(warnings("--classifier knn --k 1"), IsEmpty());
  EXPECT_THAT(warnings("--classifier knn --k 5"), ElementsAre("resembles-bug Invoices.java:2"));
}

}  // namespace
}  // namespace dejabug
