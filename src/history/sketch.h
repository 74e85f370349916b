#pragma once

#include <array>
#include <cstdint>

#include "syntax/function.h"

namespace dejabug {

// 32 bytes that stand for a function when all of a repository's are scanned for its clones.
struct Sketch {
  static constexpr size_t kHashes = 32;

  std::array<uint8_t, kHashes> min_hashes;  // One byte of each MinHash over statements and names.

  static Sketch of(const Function& function);

  // Out of kHashes; estimates the share of statements and names that two functions have in common.
  uint32_t agreement(const Sketch& other) const {
    uint8_t equal = 0;
    for (size_t i = 0; i < kHashes; ++i) equal += static_cast<uint8_t>(min_hashes[i] == other.min_hashes[i]);
    return equal;
  }
};

}  // namespace dejabug
