#include "history/ancestry.h"

#include <queue>

namespace dejabug {
namespace {

constexpr uint8_t kInside = 1;
constexpr uint8_t kFromOld = 2;
constexpr uint8_t kFromNew = 4;
constexpr uint8_t kFromBoth = kFromOld | kFromNew;

}  // namespace

Ancestry::Difference Ancestry::move_to(std::span<const uint32_t> tips) {
  // Paints down from both sets of tips, children first, until all that is left is reached from both.
  std::priority_queue<uint32_t> queue;
  size_t undecided = 0;
  const auto paint = [&](uint32_t commit, uint8_t colour) {
    const uint8_t had = state_[commit] & kFromBoth;
    state_[commit] |= colour;
    if (had == 0) queue.push(commit);
    if (had != 0 && had != kFromBoth) --undecided;
    if ((had | colour) != kFromBoth) ++undecided;
  };
  for (const uint32_t tip : tips_) paint(tip, kFromOld);
  for (const uint32_t tip : tips) paint(tip, kFromNew);
  tips_.assign(tips.begin(), tips.end());

  Difference difference;
  while (!queue.empty()) {
    const uint32_t commit = queue.top();
    queue.pop();
    const uint8_t colour = state_[commit] & kFromBoth;
    state_[commit] = colour == kFromOld ? 0 : kInside;
    if (undecided == 0) continue;
    if (colour != kFromBoth) {
      --undecided;
      (colour == kFromOld ? difference.left : difference.entered).push_back(commit);
    }
    for (const uint32_t parent : history_.parents(commit)) paint(parent, colour);
  }
  return difference;
}

const Change* Ancestry::producer(uint32_t version, uint32_t path, uint32_t generation) const {
  const Change* best = nullptr;
  const auto is_better = [&](const Change& change) {
    if ((change.path == path) != (best->path == path)) return change.path == path;
    return history_.comes_before(best->commit, change.commit);
  };
  for (const uint32_t index : history_.producers(version)) {
    const Change& change = history_.changes()[index];
    if (change.is_of_merged_work() || !contains(change.commit) ||
        history_.commits()[change.commit].generation >= generation)
      continue;
    if (best == nullptr || is_better(change)) best = &change;
  }
  return best;
}

}  // namespace dejabug
