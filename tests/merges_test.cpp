// Merges and reverts, as history.

#include <random>

#include "app/project.h"
#include "base/text.h"
#include "index/knowledge.h"
#include "index/terms.h"
#include "sandbox.h"

namespace dejabug {
namespace {

class Merges : public Repo {
 protected:
  Merges() {
    write("A.java", java("A", kBuggy));
    start_ = commit("B.java", java("B", kBuggy), "Add paging");
  }

  std::string merge_fix(const std::string& inner, const std::string& title) const {
    run("git checkout -qb topic");
    commit("A.java", java("A", kFixed), inner);
    run("git checkout -q main; git merge -q --no-ff --no-commit topic; git branch -qD topic");
    return commit(title);
  }

  Strings audited_fixes() const {
    Strings ids;
    const Json report = run_json("dejabug audit --format json");
    for (const Json& finding : report["findings"]) ids.push_back(finding["fix"]["commit"]);
    return ids;
  }

  const std::string& start() const { return start_; }

 private:
  std::string start_;
};

TEST_F(Merges, ATitleMakesTheNetChangeAFix) {
  for (const char* title : {"Merge pull request #7 from team/topic\n\nFix crash on the last page",
                            "Merge branch 'fix/last-page-crash'", "Merged PR 7: Fix crash"}) {
    run("git reset -q --hard " + start());
    const std::string merge = merge_fix("wip", title);
    EXPECT_THAT(audited_fixes(), ElementsAre(merge)) << title;
    EXPECT_EQ(run_json("dejabug szz --format jsonl")["inducing"], Json({start()}));
  }
}

TEST_F(Merges, AFixCountsOnceAndAListCanNameAMerge) {
  const std::string merge = merge_fix("Fix crash", "Merge pull request #7 from team/topic\n\nFix crash");
  EXPECT_THAT(audited_fixes(), ElementsAre(testing::Ne(merge)));
  EXPECT_THAT(run("dejabug fixes HEAD"), HasSubstr("no fix: it merges"));
  run("git reset -q --hard " + start());
  const std::string plain = merge_fix("wip", "Merge branch 'main' into fix-crash");
  EXPECT_THAT(audited_fixes(), IsEmpty());
  run("git rev-parse HEAD >../list; dejabug index --fixes ../list");
  EXPECT_THAT(audited_fixes(), ElementsAre(plain));
}

TEST_F(Merges, BlameFollowsASubtree) {
  run("git checkout -q --orphan mono; git rm -qrf .");
  commit("README", "Notes", "Start");
  run("git merge -q -s ours --no-commit --allow-unrelated-histories main; git read-tree --prefix=web/ -u "
      "main");
  commit("Import");
  commit("web/A.java", java("A", kFixed), "Fix crash");
  EXPECT_EQ(run_json("dejabug szz --format jsonl HEAD")["inducing"], Json({start()}));
}

TEST_F(Merges, TheLivingVersionsAndWhatTheyHoldAreThoseOfTheTree) {
  std::mt19937 random(1);
  const Strings branches = {"main", "one", "two"};
  const Strings ways = {"-s ours", "-X ours", "-X theirs"};
  std::string script = "git branch one; git branch two\n";
  for (int step = 0; step < 40; ++step) {
    script += fmt::format("git checkout -q {}\n", branches[random() % 3]);
    const size_t file = random() % 3;
    script += random() % 3 == 0
                  ? fmt::format("git merge -q --no-edit {} {}\n", ways[random() % 3], branches[file])
                  : fmt::format(
                        "echo 'int f() {{ g{}(); return h{}(); }}' >{}.c; git add -A; git commit -q "
                        "--allow-empty -m Edit\n",
                        random() % 3, random() % 3, file);
  }
  run(script);
  Project project(std::string(trim(run("pwd"))));
  const std::vector<std::string> tips = {project.repository.resolve("main"),
                                         project.repository.resolve("one"),
                                         project.repository.resolve("two")};
  const std::unique_ptr<Index> index = project.open_index(tips);
  const History& history = index->history();
  Knowledge knowledge(*index);
  std::set<uint32_t> terms;
  for (uint32_t commit = 0; commit < history.commits().size(); ++commit) {
    knowledge.move_to({&commit, 1}, {&commit, 1});
    std::set<std::pair<std::string, uint64_t>> living;
    for (const uint32_t version : knowledge.live_versions()) {
      for (const uint32_t path : knowledge.live_paths(version))
        living.emplace(history.string(path), history.versions()[version].content);
    }
    decltype(living) in_tree;
    std::map<uint32_t, std::set<uint32_t>> holders;  // By term.
    for (const TreeEntry& entry : project.repository.list_tree(history.id(commit))) {
      for (const PlacedFunction& unit :
           project.sources.file(entry.blob, *language_of_path(entry.path))->extract().functions) {
        in_tree.emplace(entry.path, unit->content);
        for (const uint32_t term : terms_only_in(*unit, nullptr)) {
          terms.insert(term);
          holders[term].insert(history.find_version(unit->content));
        }
      }
    }
    ASSERT_EQ(living, in_tree) << commit;
    for (const uint32_t term : terms) {
      ASSERT_THAT(knowledge.holders().of(term), testing::ElementsAreArray(holders[term])) << commit;
      for (const uint32_t version : knowledge.live_versions())
        ASSERT_EQ(knowledge.holders().holds(version, term), holders[term].contains(version)) << commit;
    }
  }
}

TEST_F(Merges, APartialRevertLeavesTheRestOfTheFix) {
  const std::string other =
      replaced(replaced(kBuggy, "page(", "last("), "number * size", "items.size() - size");
  const std::string guarded =
      replaced(kFixed, "        return new", "        audit.record(items, number);\n        return new");
  commit("C.java", java("C", other), "Add the last page");
  write("C.java", java("C", replaced(other, "items.size() - size", "Math.max(0, items.size() - size)")));
  const std::string fix = commit("A.java", java("A", guarded), "Fix crash");
  for (const auto& [path, text] : {std::pair("C.java", java("C", other)), {"A.java", java("A", kFixed)}}) {
    commit(path, text, "Revert a part\n\nThis reverts commit " + fix + " in part.");
    stage("D.java", java("D", kBuggy));
    EXPECT_THAT(warnings(), ElementsAre("known-bug D.java:4")) << path;
    run("git reset -q --hard");
  }
}

}  // namespace
}  // namespace dejabug
