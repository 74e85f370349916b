#include "app/fixes.h"

#include <algorithm>

namespace dejabug {

std::vector<JudgedCommit> judge_commits(Project& project, const std::string& range, bool with_others) {
  Repository& repository = project.repository;
  const auto resolve = [&](const std::string& name) {
    return repository.resolve(name.empty() ? "HEAD" : name);
  };
  const size_t dots = range.find("..");
  const bool is_range = dots != std::string::npos;
  if (range.find("...") != std::string::npos) throw Error("write the range with two dots, as in main..topic");
  const bool is_named = !is_range && !range.empty();
  const std::vector<std::string> tips =
      range.empty() ? project.head() : std::vector{resolve(is_range ? range.substr(dots + 2) : range)};
  if (tips.empty()) return {};
  std::vector<CommitInfo> commits =
      is_named ? repository.describe_commits(tips)
               : repository.list_commits(tips, is_range ? std::vector{resolve(range.substr(0, dots))}
                                                        : std::vector<std::string>());
  std::ranges::reverse(commits);
  const FixRules rules(repository, project.settings);
  std::vector<JudgedCommit> judged;
  with_repair(repository, [&] {
    const std::unique_ptr<Index> index = project.open_index(tips);
    const History& history = index->history();
    judged.clear();
    for (const CommitInfo& info : commits) {
      const uint32_t commit = history.find_commit(info.id);
      const Verdict& verdict = index->verdict(commit);
      if (!verdict.is_fix() && !with_others && !is_named) continue;
      std::string reason;
      if (rules.judge(info, history.commits()[commit].shape, &reason).is_fix() && !verdict.is_fix())
        reason =
            fmt::format("it merges {:.10}, which counts as the fix", history.id(index->merged_fix(commit)));
      judged.push_back({info, verdict.level, std::move(reason)});
    }
  });
  return judged;
}

}  // namespace dejabug
