// The verdicts of `dejabug missing`.

#include <rapidcheck.h>

#include "upstream.h"
#include "upstream/alignment.h"
#include "upstream/backport.h"

namespace dejabug {
namespace {

TEST_F(Upstream, AFixIsMissingUntilItIsPicked) {
  const std::string fix = fix_overflow();
  EXPECT_EQ(status_of(fix), "missing");
  EXPECT_EQ(entry_of(missing("main --in release"), fix)["places"],
            parse_json(
                R"([{"path": "src/frames.c", "function": "read_frame", "start_line": 12, "end_line": 12}])"));
  run("git checkout -q release; git commit -q --allow-empty -m Branch; git cherry-pick main");
  EXPECT_EQ(status_of(fix), "present");
}

TEST_F(Upstream, FollowsCodeThatDriftedMovedAndWasRenamedOrReformatted) {
  const std::string fix = fix_overflow();
  run("git checkout -q release");
  edit(kCopying, "    charge_quota(link);\n    memcpy(buffer", "Charge the quota");
  EXPECT_EQ(status_of(fix), "missing");
  run("sed -i 's/length/size/g; s/buffer/out/g; s/read_frame/next_packet/' src/frames.c; git commit -qam "
      "Rename");
  EXPECT_EQ(status_of(fix), "missing");
  run(R"(mkdir lib; sed 's/, /,\n\t/g; s/) {/)\n{/; s/^    /\t/' src/frames.c > lib/packets.c; git rm -q src/frames.c; git add -A; git commit -qm Move)");
  EXPECT_EQ(status_of(fix), "missing");
  run(R"(sed -i 's/^\tmemcpy/\tif (size > room) {\n\t\treturn FRAME_TOO_LONG;\n\t}\n&/' lib/packets.c; git commit -qam Port)");
  EXPECT_EQ(status_of(fix), "present");
}

TEST_F(Upstream, AnAdaptedOrRewrittenBackportIsPresent) {
  const std::string fix = fix_overflow();
  run("git checkout -q release");
  edit(kCopying,
       "    if (room < length || length < 0) { link->error = FRAME_TOO_LONG; return -1; }\n    memcpy(buffer",
       "Port");
  EXPECT_EQ(status_of(fix), "present");
  run("git reset -q --hard HEAD^; git cherry-pick -x main");
  edit("if (length > room) return FRAME_TOO_LONG;", "length = clamp(length);", "Clamp instead");
  EXPECT_THAT(entry_of(missing("main"), fix)["reason"].get<std::string>(), HasSubstr("picked it"));
  EXPECT_EQ(entry_of(missing("main"), fix)["status"], "present");
}

TEST_F(Upstream, TheCodeOverrulesTheHistory) {
  const std::string fix = fix_overflow();
  fix_leak();
  edit("frames_seen += 1", "frames_seen += 2", "Count twice");
  run("git branch -f release; git checkout -q release");
  EXPECT_EQ(status_of(fix), "present");
  edit(kGuarded, kCopying, "Tidy");
  EXPECT_EQ(status_of(fix), "missing");
}

TEST_F(Upstream, AFixThatTheBranchSkippedIsMissingAmongThoseThatItPicked) {
  const std::string skipped = fix_overflow();
  const std::string picked = fix_leak();
  commit("src/more.c", "int one(void) { return first(); }\nint two(void) { return second(); }\n", "Add more");
  run("git checkout -q release; git cherry-pick main~1 main");
  edit(kCopying, "    charge_quota(link);\n    memcpy(buffer", "Charge the quota");
  EXPECT_EQ(status_of(skipped), "missing");
  EXPECT_EQ(status_of(picked), "present");
}

TEST_F(Upstream, HalfAFixIsPartial) {
  fix_overflow();
  fix_leak();
  run("git reset -q --soft HEAD~2");
  const std::string fix = commit("Fix overflow and leak");
  run("git checkout -q release");
  edit(kCopying, kGuarded, "Guard");
  EXPECT_EQ(status_of(fix), "partial");
  EXPECT_EQ(entry_of(missing("main"), fix)["places"].at(0)["function"], "close_link");
}

TEST_F(Upstream, ReadsFixesToMacrosAndConditionals) {
  const std::string macro = edit("4096", "1024", "Fix overflow: the frame limit was wrong");
  const std::string conditional =
      edit("defined(USE_EPOLL)", "defined(USE_EPOLL) && !defined(__sun)", "Fix crash on Solaris");
  EXPECT_EQ(status_of(macro), "missing");
  EXPECT_EQ(status_of(conditional), "missing");
  run("git checkout -q release; git commit -q --allow-empty -m Branch; git cherry-pick main~1 main");
  EXPECT_EQ(status_of(macro), "present");
  EXPECT_EQ(status_of(conditional), "present");
}

TEST_F(Upstream, ReadsAFixToIndentation) {
  const std::string code =
      "def total(rows):\n    result = 0\n    for row in rows:\n        result += row.price\n        return "
      "result\n";
  commit("sums.py", code, "Add sums");
  run("git branch -f release");
  EXPECT_EQ(status_of(commit("sums.py", replaced(code, "        return", "    return"), "Fix wrong total")),
            "missing");
}

TEST_F(Upstream, AFixToANewerTwinIsAbsent) {
  const size_t begin = kFrames.find("int read_frame");
  const std::string twin =
      replaced(kFrames.substr(begin, kFrames.find("void close") - begin), "read_frame", "peek_frame");
  commit("src/frames.c", std::string(kFrames) + "\n" + twin, "Add peeking");
  const std::string fix =
      commit("src/frames.c", std::string(kFrames) + "\n" + replaced(twin, kCopying, kGuarded),
             "Fix overflow in peeking");
  EXPECT_EQ(status_of(fix), "absent");
}

TEST_F(Upstream, ARevertedFixIsNotMissing) {
  const std::string reverted = fix_overflow();
  run("git revert --no-edit HEAD");
  EXPECT_EQ(status_of(reverted), "absent");
  run("git revert --no-edit HEAD");
  EXPECT_EQ(status_of(reverted), "missing");
  const std::string undone = fix_leak();
  edit("    free(link->queue);\n", "", "The owner frees the queue");
  EXPECT_EQ(status_of(undone), "unknown");
}

TEST_F(Upstream, SeveralFixesToOneFunctionComeInAnOrderThatPicks) {
  const std::string first = fix_overflow();
  const std::string second = edit("length > room", "length >= room", "Fix off-by-one in the guard");
  const std::string third = edit("return length;", "return length + HEADER;", "Fix wrong length of a frame");
  EXPECT_EQ(entry_of(missing("main --in release"), second)["depends_on"].at(0)["commit"], first);
  EXPECT_EQ(run("dejabug missing main --in release --format commits"),
            first + "\n" + second + "\n" + third + "\n");
  run("git checkout -q release; dejabug missing main --format patch | git apply; git diff --exit-code main");
  EXPECT_EQ(missing("main")["counts"]["present"], 3);
}

TEST_F(Upstream, NamesTheCommitThatBroughtWhatAFixUses) {
  const std::string feature =
      commit("src/limits.c", "int fits(int n) { return n < frame_budget(); }\n", "Add a budget");
  const std::string fix = edit(kCopying, "    if (length > frame_budget()) return -1;\n    memcpy(buffer",
                               "Fix overflow on a long frame");
  const Json entry = entry_of(missing("main --in release"), fix);
  EXPECT_EQ(entry["depends_on"].at(0)["commit"], feature);
  EXPECT_EQ(entry["new_names"], Json::array({"frame_budget"}));
  const Outcome patch = attempt("dejabug missing main --in release --format patch");
  EXPECT_EQ(patch.out, "");
  EXPECT_THAT(patch.err, HasSubstr("ported by hand"));
}

TEST_F(Upstream, AllCommitsAlsoJudgesThoseThatAreNoFixes) {
  const std::string quiet = edit(kCopying, kGuarded, "Adjust frames");
  EXPECT_EQ(status_of(quiet), "unlisted");
  EXPECT_EQ(entry_of(missing("main --in release --all-commits"), quiet)["status"], "missing");
}

TEST_F(Upstream, NamesTheClosestVersionOfAVendoredCopyAndLeavesUpstreamAlone) {
  const std::string older = fix_overflow();
  run("git commit -q --allow-empty -m Release; git tag -a v1.1 -m 1.1; git branch -f release");
  const std::string newer = fix_leak();
  EXPECT_EQ(status_of(older), "present");
  run("cd ../copy; git init -q; echo 'int main() { return run(); }' > main.c; git add -A; git commit -qm "
      "Vendor;"
      "sed -i 's/$/\\r/' deps/net/src/frames.c");
  const Json report = run_json("cd ../copy/deps; dejabug missing ../../up net --format json");
  EXPECT_EQ(report["closest"]["name"], "v1.1");
  EXPECT_EQ(entry_of(report, newer)["places"].at(0)["path"], "deps/net/src/frames.c");
  run("cd ../copy; dejabug missing ../up deps --format patch | git apply");
  EXPECT_THAT(run("cat ../copy/deps/net/src/frames.c"), HasSubstr("free(link->queue);\r\n"));
  EXPECT_EQ(run("git -C ../up status --porcelain --ignored"), "");
}

TEST_F(Upstream, AFixedCopyHidesNoUnfixedOne) {
  const std::string fix = fix_overflow();
  run("mkdir ../both; git archive --prefix=a/ main | tar -xC ../both; git archive --prefix=b/ release | tar "
      "-xC ../both");
  EXPECT_EQ(entry_of(run_json("dejabug -C ../both missing $PWD --format json"), fix)["places"].at(0)["path"],
            "b/src/frames.c");
}

TEST_F(Upstream, ASmallFixFollowsARenamedFile) {
  const std::string fix = edit("poller = 1", "poller = 0", "Fix crash on start");
  run("git checkout -q release; git mv src/frames.c src/packets.c; git commit -qm Rename");
  EXPECT_EQ(status_of(fix), "missing");
}

TEST_F(Upstream, TellsTheOrderOfStatementsAndDoesNotGuessAtAThirdForm) {
  const std::string swap =
      edit("    free(link->payload);\n    registry_remove(link->id);",
           "    registry_remove(link->id);\n    free(link->payload);", "Fix race on closing");
  const std::string bound = edit("+= 1", "= 1", "Fix wrong count");
  EXPECT_EQ(status_of(swap), "missing");
  run("git checkout -qB release main~1");
  edit("    free(link->payload);", "    free(link->payload);\n    report_closed();", "Report");
  edit("link->frames_seen += 1;", "++link->frames_seen;", "Reword");
  EXPECT_EQ(status_of(swap), "present");
  EXPECT_EQ(status_of(bound), "unknown");
}

TEST_F(Upstream, AFixInAnotherLanguageIsUnknown) {
  EXPECT_EQ(status_of(commit("start.sh", "exec frames \"$1\"\n", "Fix injection (CVE-2024-1000)")),
            "unknown");
}

Atoms random_atoms() {
  Atoms atoms;
  for (const uint32_t hash : *rc::gen::container<std::vector<uint32_t>>(rc::gen::inRange(0U, 12U)))
    atoms.push_back({hash, 0, 1, hash < 4 ? Atom::Mark : Atom::Name});
  return atoms;
}

TEST(Alignment, PairsEqualAtomsInOrderAndFindsAWholeCopy) {
  EXPECT_TRUE(rc::check([] {
    const Atoms source = random_atoms();
    Atoms target = random_atoms();
    int64_t previous = -1;
    for (size_t at = 0; const uint32_t place : align(source, target)) {
      if (place != kNone)
        RC_ASSERT(target.at(place).hash == source[at].hash && std::exchange(previous, place) < place);
      ++at;
    }
    target.insert(target.begin() + static_cast<ptrdiff_t>(target.size() / 2), source.begin(), source.end());
    if (source.size() > 1)
      RC_ASSERT(is_unbroken(align(source, target), {0, static_cast<uint32_t>(source.size())}));
  }));
}

// As `patch` would, for edits anywhere in a file.
TEST(Backport, GivesUpstreamsCodeWhereNothingHasDrifted) {
  EXPECT_TRUE(rc::check([] {
    std::string before;
    std::string after;
    int serial = 0;
    for (int function = 0; function < 3; ++function) {
      for (std::string* text : {&before, &after}) *text += fmt::format("int job{}(int a) {{\n", function);
      for (int line = *rc::gen::inRange(1, 30); line > 0; --line) {
        const std::string kept = fmt::format("  step{}(a, {});\n", ++serial, line);
        const int fate = *rc::gen::resize(100, rc::gen::inRange(0, 12));
        before += fate == 0 ? "" : kept;
        after += fate == 1 ? "" : fate == 2 ? replaced(kept, "(a", "(a + 1") : kept;
      }
      for (std::string* text : {&before, &after}) *text += "}\n\n";
    }
    RC_PRE(before != after);
    const auto file_of = [](const std::string& text) {
      return std::make_shared<SourceFile>(SourceFile::from_bytes(*language_named("c"), text));
    };
    const auto judged_in = [&](const AtomTree& tree) {
      FixVerdict verdict{{.pieces = pieces_between("a.c", *file_of(before), *file_of(after))}};
      FilesBefore unknown;
      judge_fix(verdict, tree, unknown, {});
      return verdict;
    };
    RC_ASSERT(judged_in(AtomTree({{"a.c", [&] { return file_of(after); }}})).status == FixVerdict::Present);
    const AtomTree tree({{"a.c", [&] { return file_of(before); }}});
    const FixVerdict verdict = judged_in(tree);
    RC_ASSERT(verdict.status == FixVerdict::Missing);
    Backport backport;
    RC_ASSERT(backport.add(verdict));
    RC_ASSERT(backport.files().at("a.c")->source->text == after);
  }));
}

}  // namespace
}  // namespace dejabug
