#include "index/import_effect.h"

#include "history/ancestry.h"

namespace dejabug {

ImportEffect effect_since(const Repository& repository, const FixRules& earlier, const Index& index) {
  const History& history = index.history();
  std::vector<std::string> ids;
  for (const uint32_t commit : Ancestry(history).move_to(index.tips()).entered)
    ids.push_back(history.id(commit));
  ImportEffect effect;
  for (CommitInfo& info : repository.describe_commits(ids)) {
    const uint32_t commit = history.find_commit(info.id);
    const bool was_fix = earlier.judge(info, history.commits()[commit].shape).is_fix();
    if (!was_fix && index.verdict(commit).is_fix()) ++effect.promoted;
    if (was_fix && !index.verdict(commit).is_fix()) effect.demoted.push_back(std::move(info));
  }
  return effect;
}

}  // namespace dejabug
