#include "index/fate.h"

#include <algorithm>

#include "history/lineage.h"

namespace dejabug {
namespace {

constexpr int kFollowedChanges = 100;
constexpr uint32_t kNear = 3;  // Statements.

}  // namespace

Fate fate_of(const Index& index, const Ancestry& all, uint32_t version, uint32_t path, uint32_t since,
             uint32_t at, uint32_t tweak) {
  const History& history = index.history();
  const std::span<const Posting> makers = index.tweaks().postings(tweak);
  Fate fate;
  for (int followed = 0; followed < kFollowedChanges && version != kNone; ++followed) {
    const Change* change = next_change(all, version, path, since);
    if (change == nullptr) break;
    std::tie(version, path, since) = std::tuple(change->after, change->path, change->commit);
    uint32_t moved_to = at;
    for (const Step& step : history.steps(*change)) {
      if (step.moved_from != kNone) continue;
      const uint32_t end = step.removed_begin + step.removed_size;
      if (step.removed_begin <= at + kNear && at <= end + kNear &&
          std::ranges::binary_search(makers, history.number_of(*change), {}, &Posting::entry))
        return {Fate::SameEdit, since};
      if (end <= at) {
        moved_to = at - end + step.added_begin + step.added_size;
      } else if (step.removed_begin <= at) {
        moved_to = step.added_begin + std::min<uint32_t>(at - step.removed_begin, step.added_size);
        if (fate.commit == kNone && step.kind != EditKind::Wording)
          fate = {index.verdict(since).is_fix() ? Fate::OtherFix : Fate::Unconfirmed, since};
      }
    }
    at = moved_to;
  }
  return fate.outcome == Fate::Unconfirmed ? Fate() : fate;
}

}  // namespace dejabug
