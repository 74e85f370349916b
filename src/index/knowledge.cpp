#include "index/knowledge.h"

#include <algorithm>
#include <map>

namespace dejabug {

Knowledge::Knowledge(const Index& index)
    : index_(index),
      history_(index.history()),
      known_(history_),
      base_(history_),
      main_line_(history_.commits().size()),
      copies_(history_.versions().size()),
      live_positions_(history_.versions().size()),
      holders_(history_.versions(), index.held_terms()) {
  for (uint32_t commit = 0; commit < history_.commits().size(); ++commit) {
    if (history_.commits()[commit].reverts != kNone) undoing_commits_.push_back(commit);
  }
}

void Knowledge::move_to(std::span<const uint32_t> base, std::span<const uint32_t> tips) {
  const Ancestry::Difference known = known_.move_to(tips);
  for (const uint32_t commit : known.entered) count_known(commit, 1);
  for (const uint32_t commit : known.left) count_known(commit, -1);
  base_.move_to(base);
  move_main_line(base.empty() ? kNone : base.front());
  now_ = 0;
  for (const uint32_t commit : base) now_ = std::max(now_, history_.commits()[commit].time);
}

void Knowledge::count_known(uint32_t commit, int sign) {
  const int fix_sign = index_.verdict(commit).is_fix() ? sign : 0;
  commits_ += sign;
  fixes_ += fix_sign;
  for (const Change& change : history_.changes_of(commit)) {
    if (change.before == change.after) continue;
    if (change.path >= paths_.size()) paths_.resize(change.path + 1);
    paths_[change.path].changes += sign;
  }
  for (const Change& change : fix_sign == 0 ? std::span<const Change>() : history_.net_changes_of(commit)) {
    if (!change.changes_behaviour()) continue;
    if (change.path >= paths_.size()) paths_.resize(change.path + 1);
    paths_[change.path].fixes += fix_sign;
    fixed_functions_ += fix_sign;
  }
}

void Knowledge::move_main_line(uint32_t base) {
  const auto first_parent = [&](uint32_t commit) {
    return history_.parents(commit).empty() ? kNone : history_.parents(commit).front();
  };
  uint32_t shared = base;
  for (; shared != kNone && !main_line_[shared]; shared = first_parent(shared)) count_live(shared, 1);
  for (; main_tip_ != shared; main_tip_ = first_parent(main_tip_)) count_live(main_tip_, -1);
  main_tip_ = base;
}

void Knowledge::count_live(uint32_t commit, int sign) {
  main_line_[commit] = sign > 0;
  for (const Change& change : history_.net_changes_of(commit)) {
    if (change.before != kNone) count_copy(change.before, -sign);
    if (change.after != kNone) count_copy(change.after, sign);
  }
}

bool Knowledge::is_on_main_line(const Change& change) const {
  return main_line_[change.commit] &&
         history_.commits()[change.commit].net_changes.contains(history_.number_of(change));
}

void Knowledge::count_copy(uint32_t version, int sign) {
  copies_[version] += sign;
  if (sign > 0 && copies_[version] == 1) {
    live_positions_[version] = static_cast<uint32_t>(live_.size());
    live_.push_back(version);
    holders_.set_live(version, true);
  } else if (sign < 0 && copies_[version] == 0) {
    live_positions_[live_.back()] = live_positions_[version];
    live_[live_positions_[version]] = live_.back();
    live_.pop_back();
    holders_.set_live(version, false);
  }
}

std::map<uint32_t, int> Knowledge::copies_by_path(uint32_t version) const {
  std::map<uint32_t, int> balance;
  for (const uint32_t index : history_.producers(version)) {
    const Change& change = history_.changes()[index];
    if (is_on_main_line(change)) ++balance[change.path];
  }
  for (const uint32_t index : history_.consumers(version)) {
    const Change& change = history_.changes()[index];
    if (is_on_main_line(change)) --balance[change.old_path];
  }
  return balance;
}

size_t Knowledge::copies_in(uint32_t version, uint32_t path) const {
  return std::max(copies_by_path(version)[path], 0);
}

std::vector<uint32_t> Knowledge::live_paths(uint32_t version) const {
  std::vector<uint32_t> paths;
  for (const auto& [path, copies] : copies_by_path(version)) {
    if (copies > 0) paths.push_back(path);
  }
  std::ranges::sort(paths, {}, [&](uint32_t path) { return history_.string(path); });
  return paths;
}

// What a known commit that says it reverts the change's commit did to that function, unless that was reverted
// too.
const Change* Knowledge::revert_of(const Change& change) const {
  const auto name_of = [&](const Change& one) {
    return history_.versions()[one.before == kNone ? one.after : one.before].name;
  };
  for (const uint32_t commit : undoing_commits_) {
    if (history_.commits()[commit].reverts != change.commit || !known_.contains(commit) ||
        !history_.comes_before(change.commit, commit))
      continue;
    for (const Change& undoing : history_.net_changes_of(commit)) {
      const bool is_same = undoing.old_path == change.path
                               ? name_of(undoing) == name_of(change)
                               : undoing.changes_behaviour() && undoing.removed_hash == change.added_hash &&
                                     undoing.added_hash == change.removed_hash;
      if ((is_same || undoing.before == change.after) && revert_of(undoing) == nullptr) return &undoing;
    }
  }
  return nullptr;
}

std::vector<Range> Knowledge::reverted_parts(const Change& fix) const {
  const Change* revert = revert_of(fix);
  if (revert == nullptr || revert->before != fix.after) return {};
  const auto parts_of = [&](const Change& change, uint16_t Step::* begin, uint16_t Step::* size) {
    std::vector<Range> parts;
    for (const Step& step : history_.steps(change)) {
      if (step.moved_from == kNone)
        parts.push_back({step.*begin, static_cast<uint32_t>(step.*begin + step.*size)});
    }
    return parts;
  };
  std::vector<Range> undone = parts_of(*revert, &Step::removed_begin, &Step::removed_size);
  return undone.size() < parts_of(fix, &Step::added_begin, &Step::added_size).size() ? undone
                                                                                     : std::vector<Range>();
}

bool Knowledge::was_reverted(const Change& fix) const {
  if (revert_of(fix) != nullptr && reverted_parts(fix).empty()) return true;
  const Change* last = &fix;
  for (const Change& change : history_.changes()) {
    const bool redoes = change.removed_hash == fix.removed_hash && change.added_hash == fix.added_hash;
    const bool undoes = change.removed_hash == fix.added_hash && change.added_hash == fix.removed_hash;
    if (redoes == undoes || change.is_of_merged_work() || !known_.contains(change.commit) ||
        !history_.comes_before(last->commit, change.commit))
      continue;
    const Verdict& verdict = index_.verdict(change.commit);
    const bool same_function = history_.versions()[change.after].name == history_.versions()[fix.after].name;
    if (same_function && (redoes || verdict.is_fix() || verdict.reverting != 0)) last = &change;
  }
  return last->removed_hash != fix.removed_hash;
}

}  // namespace dejabug
