#include "history/lineage.h"

#include <algorithm>

namespace dejabug {

std::vector<const Change*> lineage(const Ancestry& ancestry, uint32_t version, uint32_t path,
                                   uint32_t generation) {
  constexpr size_t kMaxChanges = 64;
  std::vector<const Change*> changes;
  while (version != kNone && changes.size() < kMaxChanges) {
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

}  // namespace dejabug
