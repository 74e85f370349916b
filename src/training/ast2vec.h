#pragma once

#include <cstdint>
#include <span>

#include "tbcnn/layers.h"
#include "tbcnn/node_tree.h"

namespace dejabug {

// ast2vec (TBCNN paper, section 3.1): word2vec's skip-gram with negative sampling, where a node's context is
// its parent and its children. Types that play the same part get similar vectors.
void pretrain_types(Parameter& types, std::span<const NodeTree* const> trees, uint64_t seed);

}  // namespace dejabug
