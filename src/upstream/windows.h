#pragma once

#include <absl/container/flat_hash_map.h>

#include <bitset>
#include <initializer_list>
#include <vector>

#include "upstream/tree.h"

namespace dejabug {

// Finds the stretches of a file that are worth aligning with some passages, in one pass over the file.
class WindowSearch {
 public:
  // With `in_one_member`, no stretch crosses the edge of a member.
  WindowSearch(std::initializer_list<AtomSpan> passages, bool in_one_member);

  struct Window {
    Range atoms;
    double score;  // The share of the passages' words and triples of atoms that it has.
  };

  // Best first, and none that has less than half of the best one's score.
  std::vector<Window> in(const AtomFile& file, size_t count, Range atoms = {0, kNone}) const;

 private:
  static constexpr uint32_t kFilterBits = 1 << 15;

  struct Hit {
    uint32_t atom;
    uint32_t feature;
  };

  Window best_of(const std::vector<Hit>& hits, const AtomFile& file) const;

  absl::flat_hash_map<uint32_t, uint32_t> features_;  // Numbered from 0.
  std::bitset<kFilterBits> filter_;
  uint32_t length_ = 0;
  bool in_one_member_;
};

}  // namespace dejabug
