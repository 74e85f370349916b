#include "history/walk.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "base/progress.h"

namespace dejabug {

void walk_commits(Sources& sources, const std::vector<std::string>& commits, TestFiles test_files,
                  std::string activity, const CommitVisitor& visit) {
  if (commits.empty()) return;
  using Input = std::pair<size_t, FileChanges>;
  using Finish = std::function<void()>;
  ChangeStream stream(commits);
  Progress progress(std::move(activity), commits.size());
  size_t next = 0;
  const auto list_files = [&](tbb::flow_control& control) {
    if (next < commits.size()) return Input(next++, stream.next());
    control.stop();
    return Input();
  };
  const auto read = [&](Input input) {
    // Isolated, or a thread that waits inside one commit would start another on the same stack.
    return tbb::this_task_arena::isolate(
        [&] { return visit(input.first, read_changeset(sources, std::move(input.second), test_files)); });
  };
  const auto finish = [&](const Finish& in_order) {
    in_order();
    progress.advance();
  };
  tbb::parallel_pipeline(8 * static_cast<size_t>(tbb::this_task_arena::max_concurrency()),
                         tbb::make_filter<void, Input>(tbb::filter_mode::serial_in_order, list_files) &
                             tbb::make_filter<Input, Finish>(tbb::filter_mode::parallel, read) &
                             tbb::make_filter<Finish, void>(tbb::filter_mode::serial_in_order, finish));
}

}  // namespace dejabug
