// Which functions of a tree hold a statement or a name.
//
// Listing every version under each of its terms would make the index as large as all versions together.
// Instead a version is listed only under the terms that it gained or lost against the version it was made
// from, which costs as much as the history's diffs. Versions thus form a forest, and one holds a term if the
// gains above it outnumber the losses. In preorder a version's descendants are one range, so the live ones
// among them are a few words of a bit set.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "history/history.h"
#include "index/text_index.h"

namespace dejabug {

// Posts what a new version gained and lost. `origin` is null if it has none.
void post_held_terms(TextIndex& text, uint32_t version, const Function& function, const Function* origin);

// Reading is thread-safe while no version is set. The arguments must outlive it.
class Holders {
 public:
  Holders(std::span<const Version> versions, const TextIndex& text);

  void set_live(uint32_t version, bool live);

  // The live versions that hold the term, sorted.
  std::vector<uint32_t> of(uint32_t term) const;
  // The versions, live or not, that hold the term and were made from one that does not.
  std::vector<uint32_t> gainers(uint32_t term) const;
  // For any version, live or not.
  bool holds(uint32_t version, uint32_t term) const;

 private:
  const TextIndex& text_;
  std::vector<Range> descendants_;  // Positions in preorder, the version's own first.
  std::vector<uint32_t> preorder_;
  std::vector<uint64_t> live_;  // A bit for each position.
};

}  // namespace dejabug
