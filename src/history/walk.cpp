#include "history/walk.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <utility>

#include "base/progress.h"

namespace dejabug {

void walk_commits(const Repository& repository, const std::vector<WalkedCommit>& commits,
                  std::string activity, const CommitVisitor& visit) {
  if (commits.empty()) return;
  // Only positions pass through the pipeline, which would leak anything larger when a step throws.
  struct Slot {
    CommitFiles files;
    std::function<void()> in_order;
  };
  std::vector<Slot> slots(8 * static_cast<size_t>(tbb::this_task_arena::max_concurrency()));
  std::vector<std::string> lines;
  for (const WalkedCommit& commit : commits) {
    lines.push_back(commit.id);
    if (!commit.first_parent.empty()) lines.push_back(commit.id + " " + commit.first_parent);
  }
  ChangeStream stream(repository, lines);
  Progress progress(std::move(activity), commits.size());
  size_t next = 0;
  const auto list_files = [&](tbb::flow_control& control) {
    if (next == commits.size()) {
      control.stop();
      return next;
    }
    CommitFiles& files = slots[next % slots.size()].files;
    files = {.own = stream.next()};
    if (!commits[next].first_parent.empty()) files.net = stream.next();
    return next++;
  };
  const auto read = [&](size_t position) {
    Slot& slot = slots[position % slots.size()];
    // Isolated, or a thread that waits inside one commit would start another on the same stack.
    slot.in_order = tbb::this_task_arena::isolate([&] { return visit(position, std::move(slot.files)); });
    return position;
  };
  const auto finish = [&](size_t position) {
    std::exchange(slots[position % slots.size()].in_order, {})();
    progress.advance();
  };
  tbb::parallel_pipeline(slots.size(),
                         tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, list_files) &
                             tbb::make_filter<size_t, size_t>(tbb::filter_mode::parallel, read) &
                             tbb::make_filter<size_t, void>(tbb::filter_mode::serial_in_order, finish));
}

}  // namespace dejabug
