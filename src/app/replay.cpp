#include "app/replay.h"

#include <tbb/concurrent_queue.h>

#include "changes/snapshot.h"
#include "history/walk.h"

namespace dejabug {

std::vector<uint32_t> commits_in_order(const Index& index) {
  // Depth first, so that a branch's commits stay together and knowledge moves little between them.
  const History& history = index.history();
  std::vector<bool> seen(history.commits().size());
  std::vector<std::pair<uint32_t, size_t>> stack;
  std::vector<uint32_t> order;
  const auto enter = [&](uint32_t commit) {
    if (!seen[commit]) stack.emplace_back(commit, 0);
    seen[commit] = true;
  };
  for (const uint32_t tip : index.tips()) {
    for (enter(tip); !stack.empty();) {
      const uint32_t commit = stack.back().first;
      const size_t next = stack.back().second++;
      if (next < history.parents(commit).size()) {
        enter(history.parents(commit)[next]);
      } else {
        order.push_back(commit);
        stack.pop_back();
      }
    }
  }
  return order;
}

void revisit(Sources& sources, const Index& index, const std::vector<uint32_t>& commits,
             const std::function<std::function<void()>(const PastChange&)>& visit) {
  const History& history = index.history();
  std::vector<WalkedCommit> walked;
  walked.reserve(commits.size());
  for (const uint32_t commit : commits) walked.push_back({history.id(commit)});
  tbb::concurrent_queue<std::unique_ptr<Knowledge>> idle;
  walk_commits(sources.repository(), walked, "replaying commits",
               [&](size_t position, const CommitFiles& files) {
                 std::unique_ptr<Knowledge> knowledge;
                 if (!idle.try_pop(knowledge)) knowledge = std::make_unique<Knowledge>(index);
                 const std::span<const uint32_t> parents = history.parents(commits[position]);
                 const std::string base = parents.empty() ? "" : history.id(parents.front());
                 const Snapshot snapshot(sources, base, files.own);
                 // Asking git for a file that no commit ever had would cost more than the review.
                 const FileKinds kinds(sources.settings(), [&](const std::string& path) {
                   return history.find_string(path) == kNone ? "" : snapshot.text(path);
                 });
                 const Changeset changeset = read_changeset(sources, kinds, files.own, TestFiles::Read);
                 knowledge->move_to(parents, parents);
                 std::function<void()> finish = visit({commits[position], base, *knowledge, changeset});
                 idle.push(std::move(knowledge));
                 return finish;
               });
}

void replay(Sources& sources, const Index& index, const ReviewOptions& options,
            const std::function<void(Replayed)>& visit) {
  const History& history = index.history();
  std::vector<uint32_t> commits = commits_in_order(index);
  std::erase_if(commits, [&](uint32_t commit) { return history.is_merge(commit); });
  Reviewer reviewer(sources, index, options);
  revisit(sources, index, commits, [&](const PastChange& change) {
    const std::string id = history.id(change.commit);
    auto replayed = std::make_shared<Replayed>(Replayed{.commit = change.commit});
    if (history.commits()[change.commit].shape.has(CommitShape::kBoundary)) {
      replayed->report.skipped.push_back({".", "this shallow clone lacks the commit's parent"});
    } else {
      const auto message = [&] { return sources.repository().describe_commits({id}).at(0).message; };
      replayed->report = reviewer.review(change.knowledge, change.changeset, {change.base, {}, message},
                                         &replayed->features);
      keep_leads(replayed->report, options.shown_leads());
    }
    replayed->report.commit = id;
    return [&visit, replayed] { visit(std::move(*replayed)); };
  });
}

}  // namespace dejabug
