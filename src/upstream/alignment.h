// Aligns two sequences of atoms as a person would: the longest runs first, and short ones only near them.
//
// A longest common subsequence was rejected, since it finds a statement's commas and brackets in any code.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "upstream/atoms.h"

namespace dejabug {

// For each atom of the source, its place in the target, or kNone. The places ascend.
using Alignment = std::vector<uint32_t>;

Alignment align(AtomSpan source, AtomSpan target);

// The weight of the source's atoms in `range` that have a place.
uint32_t aligned_weight(AtomSpan source, const Alignment& alignment, Range range);

// Whether all of `range` has places, one after the other.
bool is_unbroken(const Alignment& alignment, Range range);

// From the first place of `range` to the last; empty if it has none.
Range places_of(const Alignment& alignment, Range range);

// From the hash of a name in the source, to a place where the target has another name for it.
using Renaming = absl::flat_hash_map<uint32_t, uint32_t>;

// Finds the names that only `source` has, and that one name which only `target` has always stands for.
// The names in `also_known` count as the source's. Atoms that are `edited` give no evidence.
Renaming find_renaming(AtomSpan source, const std::vector<bool>& edited, AtomSpan also_known,
                       AtomSpan target);

}  // namespace dejabug
