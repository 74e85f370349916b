#include "app/project.h"

#include "base/progress.h"

namespace dejabug {

std::vector<std::string_view> Project::gaps_in(const Index& index) const {
  std::vector<std::string_view> gaps;
  if (repository.is_shallow()) gaps.push_back(kShallow);
  if (!repository.grafts().empty()) gaps.push_back(kGrafted);
  if (index.lacks_blobs()) gaps.push_back(kPartial);
  return gaps;
}

std::unique_ptr<Index> Project::open_index(const std::vector<std::string>& tips, IndexNeeds needs) {
  if (in_hook) needs.patience = Patience::GiveUp;
  const FixRules rules(repository, settings);
  auto index = std::make_unique<Index>(sources, rules, tips, needs);
  if (in_hook) return index;
  for (const std::string& remark : rules.notices()) notice(remark);
  for (const std::string_view gap : gaps_in(*index)) notice(gap);
  return index;
}

std::unique_ptr<Index> Project::open_sound_index(const IndexNeeds& needs) {
  std::unique_ptr<Index> index;
  with_repair(repository, [&] {
    std::unique_ptr<Index> opened = open_index(head(), needs);
    opened->verify();
    index = std::move(opened);
  });
  return index;
}

std::vector<std::string> Project::head() {
  const std::optional<std::string> id = repository.find_commit("HEAD");
  return id ? std::vector{*id} : std::vector<std::string>();
}

}  // namespace dejabug
