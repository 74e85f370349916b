#pragma once

#include <cstdint>
#include <vector>

#include "kernel/tree.h"

namespace dejabug {

// Labels are hashed into fixed tables, so one model serves all languages and needs no vocabulary.
constexpr uint32_t kTypeRows = 4096;
constexpr uint32_t kNameRows = 16384;

struct NetNode {
  uint32_t children;
  uint16_t type;  // Its row among the types; an operator is a type of its own.
  uint16_t name;  // Its spelling's row among the names; 0 for none.
  bool is_local;

  uint16_t name_under(Labels labels) const {
    return labels == Labels::Spelled || (labels == Labels::WithoutLocals && !is_local) ? name : 0;
  }
};

// Nodes in preorder.
using NodeTree = std::vector<NetNode>;

NodeTree node_tree(const Function& function);

uint16_t type_row(std::string_view type);

}  // namespace dejabug
