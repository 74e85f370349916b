#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tbcnn/node_tree.h"

namespace dejabug {

// Trees laid out for convolution. After k layers a node's vector depends only on its subtree cut at depth k,
// so each layer has one row for each distinct such subtree in the whole batch.
struct Batch {
  struct Label {
    uint16_t type;
    uint16_t name;
  };
  // A node and its children, as rows of the layer below.
  struct Window {
    uint32_t self;
    Range children;
  };
  struct Layer {
    std::vector<Window> windows;
    std::vector<uint32_t> children;
  };
  struct Share {
    uint32_t row;
    float of_tree;
  };

  // Each tree is entered once for each view.
  Batch(std::span<const NodeTree* const> trees, std::span<const Labels> views, size_t depth);

  std::vector<Label> labels;
  std::vector<Layer> layers;
  std::vector<std::vector<Share>> entries;  // The rows of the last layer that each tree and view has.
};

}  // namespace dejabug
