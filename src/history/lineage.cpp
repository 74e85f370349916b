#include "history/lineage.h"

#include <algorithm>

namespace dejabug {

std::vector<const Change*> lineage(const Ancestry& ancestry, uint32_t version, uint32_t path) {
  constexpr size_t kMaxChanges = 64;
  std::vector<const Change*> changes;
  for (uint32_t generation = kNone; version != kNone && changes.size() < kMaxChanges;) {
    const Change* change = ancestry.producer(version, path, generation);
    if (change == nullptr) break;
    changes.push_back(change);
    version = change->before;
    path = change->old_path;
    generation = ancestry.history().commits()[change->commit].generation;
  }
  return changes;
}

const Change* next_change(const Ancestry& ancestry, uint32_t version, uint32_t path, uint32_t since) {
  const History& history = ancestry.history();
  const Change* next = nullptr;
  for (const uint32_t number : history.consumers(version)) {
    const Change& change = history.changes()[number];
    const bool follows = !change.is_of_merged_work() && change.old_path == path &&
                         ancestry.contains(change.commit) && history.comes_before(since, change.commit);
    if (follows && (next == nullptr || history.comes_before(change.commit, next->commit))) next = &change;
  }
  return next;
}

bool kept_apart(const Ancestry& ancestry, const std::vector<const Change*>& edited,
                const std::vector<const Change*>& copy, std::pair<uint32_t, uint32_t> edit_hashes) {
  constexpr int kLoneEdits = 4;
  if (edited.empty() || copy.empty()) return false;
  const auto undoes = [&](const Change* change) {
    return std::pair(change->added_hash, change->removed_hash) == edit_hashes;
  };
  if (edit_hashes.first != edit_hashes.second && std::ranges::any_of(copy, undoes)) return true;

  // Counts the edits that each has had alone since the two were last changed together.
  const auto generation = [&](const Change* change) {
    return ancestry.history().commits()[change->commit].generation;
  };
  uint32_t together = std::max(generation(edited.back()), generation(copy.back()));
  for (const Change* change : edited) {
    const auto is_mirror = [&](const Change* other) {
      return other->changes_behaviour() &&
             (other->commit == change->commit ||
              (other->removed_hash == change->removed_hash && other->added_hash == change->added_hash));
    };
    const auto mirror = change->changes_behaviour() ? std::ranges::find_if(copy, is_mirror) : copy.end();
    if (mirror != copy.end()) together = std::max({together, generation(change), generation(*mirror)});
  }
  const auto is_lone = [&](const Change* change) {
    return change->changes_behaviour() && generation(change) > together;
  };
  return std::ranges::count_if(edited, is_lone) + std::ranges::count_if(copy, is_lone) >= kLoneEdits;
}

}  // namespace dejabug
