// Finds every pair of functions whose similarity reaches a threshold, without comparing all pairs.
//
// A common subsequence of lines is no longer than the overlap of the two multisets of lines. So with lines
// ordered rarest first, two clones must share one of their first few (prefix filtering, as in SourcererCC).
// The filters lose no pair; locality-sensitive hashing was rejected because it does.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "clones/fingerprint.h"

namespace dejabug {

struct Edge {
  uint32_t a;  // Less than b.
  uint32_t b;
  double similarity;
};

// Ordered by a, then b. No two of the functions should have the same shape: collapse those first.
std::vector<Edge> similar_pairs(std::span<const Fingerprint* const> functions, double least);

}  // namespace dejabug
