#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "syntax/function.h"

namespace dejabug {

struct LabelledNode {
  uint64_t label;
  uint32_t children;
};

// Nodes in preorder; never empty.
using LabelledTree = std::vector<LabelledNode>;

// Reads `(label child...)`, where every child has the same form. Throws Error with the offending column.
LabelledTree parse_sexpr(std::string_view text);

// What the leaves' labels keep of the code's spelling.
enum class Labels : uint8_t {
  Spelled,        // Everything, as `dejabug tree` prints it.
  WithoutLocals,  // All but the names of local variables.
  TypesOnly,      // No names or literals.
};

LabelledTree labelled_tree(const Function& function, Labels labels);
// The smallest subtree around some tokens, without the branches that hold none of them.
LabelledTree labelled_tree(const Function& function, Labels labels, Range tokens);

}  // namespace dejabug
