#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "training/pair_data.h"

namespace dejabug {

// Clones that cost no labelling: versions of one function in the repositories' histories, typed by the exact
// measure, and each function beside a rewriting that keeps its meaning. Pairs from one file stand together.
PairData mine_pairs(const std::vector<std::string>& repositories, size_t pairs_each, uint64_t seed);

// The tree with names changed, operands of symmetric operators swapped and loops of another kind.
NodeTree rewritten(const NodeTree& tree, std::mt19937_64& random);

}  // namespace dejabug
