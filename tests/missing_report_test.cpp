// What `dejabug missing` takes and gives: single fixes, advisories, formats and gates.

#include "upstream.h"

namespace dejabug {
namespace {

TEST_F(Upstream, OneFixIsACommitADiffOrAnMboxWhateverItSays) {
  const std::string first =
      edit(kCopying, kGuarded,
           "Adjust the frames of the café, in a subject so long that a mail must fold it in two");
  const std::string second = fix_leak();
  run("git format-patch -q --cover-letter --stdout release > ../series.mbox; git show HEAD^ > ../shown.patch;"
      "git show release:src/frames.c > ../frames.c.orig; diff -u ../frames.c.orig src/frames.c > "
      "../plain.diff || true;"
      "(printf '\\357\\273\\277'; sed 's/^ $//; s/^+++.*frames.c/& /; s/$/\\r/' ../plain.diff) > "
      "../CVE-2024-12345.diff;"
      "mkdir ../tarball; git archive release | tar -xC ../tarball");
  EXPECT_EQ(entry_of(missing("--in release --fix " + first), first)["status"], "missing");
  EXPECT_EQ(entry_of(missing("--fix " + first), first)["status"], "present");
  EXPECT_EQ(run_json(fmt::format("dejabug -C ../tarball missing $PWD --fix {} --format json",
                                 first))["counts"]["missing"],
            1);
  const Json series = run_json("dejabug -C ../tarball missing --fix ../series.mbox --format json");
  EXPECT_EQ(series["counts"]["missing"], 2);
  EXPECT_THAT(entry_of(series, first)["subject"].get<std::string>(),
              HasSubstr("the café, in a subject so long that a mail must fold it in two"));
  EXPECT_EQ(entry_of(series, second)["places"].at(0)["function"], "close_link");
  for (const char* file :
       {"../shown.patch", "../plain.diff", "../CVE-2024-12345.diff", "- < ../plain.diff"}) {
    EXPECT_EQ(missing(fmt::format("../tarball --fix {}", file))["counts"]["missing"], 1) << file;
    EXPECT_EQ(missing(fmt::format("src --fix {}", file))["counts"]["present"], 1) << file;
  }
  EXPECT_EQ(missing("--fix ../CVE-2024-12345.diff")["fixes"].at(0)["advisories"],
            Json::array({"CVE-2024-12345"}));
  run("cd ../tarball; dejabug missing --fix ../series.mbox --format patch | git apply");
  run("cmp src/frames.c ../tarball/src/frames.c");
}

TEST_F(Upstream, OneFixIsAlsoLookedForInOtherFunctions) {
  const std::string fix = fix_overflow();
  commit("lib/peek.c", R"(int peek(struct link *peer, char *out, int room) {
    int size = read_header(peer->socket);
    peer->frames_seen += 1;
    memcpy(out, peer->payload, size);
    return size;
}

void unrelated(char *out, const char *name, int size) {
    log_name(name);
    memcpy(out, name, size);
}
)",
         "Add peeking");
  run("git format-patch -1 --stdout HEAD^ > ../fix.patch");
  for (const std::string& given : {fix, std::string("../fix.patch")}) {
    const Json entry = entry_of(missing("--fix " + given), fix);
    EXPECT_EQ(entry["status"], "partial");
    EXPECT_EQ(
        entry["places"],
        parse_json(
            R"([{"path": "lib/peek.c", "function": "peek", "start_line": 4, "end_line": 4, "repeat": true}])"));
  }
}

TEST_F(Upstream, AFixThatItsOwnSeriesRevertsIsNotMissing) {
  fix_overflow();
  run("git revert --no-edit HEAD; git format-patch --stdout release | dejabug missing --fix - --fail-on "
      "missing");
}

TEST_F(Upstream, TakesFixesAndTheirIdsFromOsvFiles) {
  const std::string by_range = edit(kCopying, kGuarded, "Adjust frames");
  const std::string by_link = fix_leak();
  write("../osv/a.json",
        fmt::format(R"({{"id": "GHSA-aaaa-bbbb-cccc", "aliases": ["CVE-2024-1000"], "affected": [{{"ranges": [
      {{"type": "GIT", "events": [{{"introduced": "0"}}, {{"fixed": "{}"}}]}}]}}]}})",
                    by_range));
  write("../osv/more/b.json", fmt::format(R"({{"vulns": [{{"id": "OSV-2024-2", "references": [
      {{"type": "FIX", "url": "https://example.org/net/commit/{:.12}"}}]}}, {{"id": "OSV-2024-3"}}]}})",
                                          by_link));
  const Json report = missing("main --in release --osv ../osv");
  EXPECT_EQ(entry_of(report, by_range)["advisories"], Json::array({"GHSA-aaaa-bbbb-cccc", "CVE-2024-1000"}));
  EXPECT_EQ(entry_of(report, by_link)["status"], "missing");
  EXPECT_EQ(report["counts"]["unknown"], 1);
}

TEST_F(Upstream, ListsSecurityFixesFirstAndCountsEveryStatus) {
  edit(kCopying, kGuarded, "Fix overflow on a long frame\n\nThis is CVE-2024-1000.");
  fix_leak();
  edit("FRAME_READ", "FRAME_DONE", "Fix the wrong <event> \x1b[31m");
  expect_snapshot("missing.txt", run("dejabug missing main --in release | sed -E 's/[0-9a-f]{10}/HASH/; "
                                     "s/[0-9]{4}-[0-9-]{5}\\b([ )])/DATE\\1/'"));
  const Json sarif = run_json("dejabug missing main --in release --format sarif");
  EXPECT_EQ(sarif["runs"][0]["results"].size(), 3U);
  EXPECT_EQ(sarif["runs"][0]["results"][0]["ruleId"], "missing-fix");
  for (const char* format : {"html", "markdown", "lines", "github", "gitlab"}) {
    const std::string page = run(fmt::format("dejabug missing main --in release --format {}", format));
    EXPECT_THAT(page, HasSubstr("CVE-2024-1000")) << format;
    EXPECT_THAT(page, Not(HasSubstr("\x1b"))) << format;
  }
}

TEST_F(Upstream, AGateFailsOnlyOnFixesThatTheBaselineDoesNotHave) {
  fix_leak();
  run("git checkout -q release");
  EXPECT_EQ(attempt("dejabug missing main --fail-on missing").status, 1);
  run("dejabug missing main --fail-on security; dejabug missing main --write-baseline; git add -A; git "
      "commit -qm Accept");
  EXPECT_THAT(run("dejabug missing main --fail-on unknown"), HasSubstr("1 accepted in the baseline"));
  run("dejabug clones --write-baseline; dejabug audit --write-baseline; git diff --exit-code; git checkout "
      "-q main");
  const std::string fix = edit(kCopying, kGuarded, "Fix overflow (CVE-2024-1000)");
  run("git checkout -q release");
  EXPECT_EQ(attempt("dejabug missing main --fail-on security").status, 1);
  EXPECT_EQ(run("dejabug missing main --format commits"), fix + "\n");
}

TEST_F(Upstream, AGateWithNothingToGoOnDoesNotPass) {
  fix_leak();
  run("git clone -q --depth 1 file://$PWD ../shallow");
  EXPECT_THAT(failure("dejabug missing ../shallow --fail-on missing"), HasSubstr("shallow"));
  write("../other/sum.py", "def total(rows):\n    return sum(rows)\n");
  EXPECT_THAT(failure("dejabug missing main ../other --fail-on missing"), HasSubstr("has no function"));
}

TEST_F(Upstream, BadInputToMissingNamesItsCause) {
  fix_leak();
  run("git show > ../whole.patch; head -n -2 ../whole.patch > ../cut.patch; echo text > ../notes.txt; echo "
      "'{}' > ../a.json; mkdir ../empty");
  EXPECT_THAT(failure("dejabug missing"), HasSubstr("name upstream"));
  EXPECT_THAT(failure("dejabug missing nowhere"), HasSubstr("neither a ref"));
  EXPECT_THAT(failure("dejabug missing main gone"), HasSubstr("cannot read gone"));
  EXPECT_THAT(failure("dejabug missing main gone --in release"), HasSubstr("release has no gone"));
  EXPECT_THAT(failure("dejabug missing main ../empty"), HasSubstr("holds no source file"));
  EXPECT_THAT(failure("dejabug missing --fix gone.patch"), HasSubstr("neither a patch file nor a commit"));
  EXPECT_THAT(failure("dejabug missing --fix ../notes.txt"), HasSubstr("holds no hunk"));
  EXPECT_THAT(failure("dejabug missing --fix ../cut.patch"), HasSubstr("does not have the lines"));
  EXPECT_THAT(failure("dejabug missing main --osv ../a.json"), HasSubstr("no OSV record"));
}

}  // namespace
}  // namespace dejabug
