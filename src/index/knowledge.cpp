#include "index/knowledge.h"

#include <algorithm>
#include <map>

namespace dejabug {

Knowledge::Knowledge(const Index& index)
    : index_(index),
      history_(index.history()),
      known_(history_),
      base_(history_),
      copies_(history_.versions().size()),
      live_positions_(history_.versions().size()) {
  for (uint32_t commit = 0; commit < history_.commits().size(); ++commit) {
    if (history_.commits()[commit].reverts != kNone) undoing_commits_.push_back(commit);
  }
}

void Knowledge::move_to(std::span<const uint32_t> base, std::span<const uint32_t> tips) {
  const Ancestry::Difference known = known_.move_to(tips);
  for (const uint32_t commit : known.entered) count_known(commit, 1);
  for (const uint32_t commit : known.left) count_known(commit, -1);
  const Ancestry::Difference live = base_.move_to(base);
  for (const uint32_t commit : live.entered) count_live(commit, 1);
  for (const uint32_t commit : live.left) count_live(commit, -1);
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
    if (!change.changes_behaviour()) continue;
    paths_[change.path].fixes += fix_sign;
    fixed_functions_ += fix_sign;
  }
}

void Knowledge::count_live(uint32_t commit, int sign) {
  for (const Change& change : history_.changes_of(commit)) {
    if (change.before != kNone) count_copy(change.before, -sign);
    if (change.after != kNone && change.parent == 0) count_copy(change.after, sign);
  }
}

void Knowledge::count_copy(uint32_t version, int sign) {
  copies_[version] += sign;
  if (sign > 0 && copies_[version] == 1) {
    live_positions_[version] = static_cast<uint32_t>(live_.size());
    live_.push_back(version);
  } else if (sign < 0 && copies_[version] == 0) {
    live_positions_[live_.back()] = live_positions_[version];
    live_[live_positions_[version]] = live_.back();
    live_.pop_back();
  }
}

std::vector<uint32_t> Knowledge::live_paths(uint32_t version) const {
  std::map<uint32_t, int> balance;
  for (const uint32_t index : history_.producers(version)) {
    const Change& change = history_.changes()[index];
    if (base_.contains(change.commit) && change.parent == 0) ++balance[change.path];
  }
  for (const uint32_t index : history_.consumers(version)) {
    const Change& change = history_.changes()[index];
    if (base_.contains(change.commit)) --balance[change.old_path];
  }
  std::vector<uint32_t> paths;
  for (const auto& [path, copies] : balance) {
    if (copies > 0) paths.push_back(path);
  }
  std::ranges::sort(paths, {}, [&](uint32_t path) { return history_.string(path); });
  return paths;
}

bool Knowledge::is_reverted(uint32_t commit) const {
  const Commit& reverted = history_.commits()[commit];
  return std::ranges::any_of(undoing_commits_, [&](uint32_t other) {
    const Commit& undoing = history_.commits()[other];
    return undoing.reverts == commit && undoing.generation > reverted.generation && known_.contains(other) &&
           !is_reverted(other);
  });
}

bool Knowledge::was_reverted(const Change& fix) const {
  if (is_reverted(fix.commit)) return true;
  const Change* last = &fix;
  for (const Change& change : history_.changes()) {
    const bool redoes = change.removed_hash == fix.removed_hash && change.added_hash == fix.added_hash;
    const bool undoes = change.removed_hash == fix.added_hash && change.added_hash == fix.removed_hash;
    if (redoes == undoes || !known_.contains(change.commit) ||
        !history_.comes_before(last->commit, change.commit))
      continue;
    const Verdict& verdict = index_.verdict(change.commit);
    const bool same_function = history_.versions()[change.after].name == history_.versions()[fix.after].name;
    if (same_function && (redoes || verdict.is_fix() || verdict.reverting != 0)) last = &change;
  }
  return last->removed_hash != fix.removed_hash;
}

}  // namespace dejabug
