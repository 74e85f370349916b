// The length of a longest common subsequence, 64 positions at a time (Crochemore, Iliopoulos, Pinzon and
// Reid, 2001). It costs one addition for each element of the text and word of the pattern.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

namespace dejabug {

// A sequence made ready to be compared with many others. Thread-safe.
class LcsPattern {
 public:
  explicit LcsPattern(std::span<const uint32_t> pattern);

  size_t length_with(std::span<const uint32_t> text) const;

 private:
  // The positions of one symbol within one word of the pattern. Listing only the words that hold a symbol
  // keeps memory linear, however many distinct symbols there are.
  struct Word {
    uint64_t bits;
    uint32_t index;
  };

  size_t words_;
  absl::flat_hash_map<uint32_t, uint32_t> symbols_;
  std::vector<uint32_t> starts_;
  std::vector<Word> masks_;
};

}  // namespace dejabug
