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

Project::Kept::Kept(std::unique_ptr<Index> opened)
    : index(std::move(opened)), covered(index->history()), knowledge(*index) {
  covered.move_to(index->tips());
}

const Knowledge& Project::recall(const std::string& base, const std::vector<std::string>& tips,
                                 const IndexNeeds& needs) {
  const auto is_covered = [&](const std::string& tip) {
    const uint32_t number = kept_->index->history().find_commit(tip);
    return number != kNone && kept_->covered.contains(number);
  };
  if (!kept_ || needs.paper_corpus || !std::ranges::all_of(tips, is_covered)) {
    close_index();
    kept_ = std::make_unique<Kept>(open_index(tips, needs));
  }
  const auto numbers_of = [&](const std::vector<std::string>& ids) {
    std::vector<uint32_t> numbers;
    for (const std::string& id : ids) {
      if (!id.empty()) numbers.push_back(kept_->index->history().find_commit(id));
    }
    return numbers;
  };
  kept_->knowledge.move_to(numbers_of({base}), numbers_of(tips));
  return kept_->knowledge;
}

void Project::with_sound_index(const std::function<void()>& work) {
  with_repair(repository, [&] {
    try {
      work();
    } catch (const Damaged&) {
      close_index();
      throw;
    }
  });
}

std::vector<std::string> Project::head() {
  const std::optional<std::string> id = repository.find_commit("HEAD");
  return id ? std::vector{*id} : std::vector<std::string>();
}

}  // namespace dejabug
