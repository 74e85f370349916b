#pragma once

#include <string_view>

#include "syntax/function.h"
#include "syntax/parser.h"

namespace dejabug {

// The function whose syntax is the subtree at `root`, with its line and offset in `text` counted from 0.
// It has no function if the subtree holds no tokens.
PlacedFunction build_function(Function header, const SyntaxTree& tree, uint32_t root, std::string_view text);

// The same for the siblings that make up a range of nodes, without the subtrees at `holes`, which are sorted.
PlacedFunction build_run(Function header, const SyntaxTree& tree, Range nodes,
                         std::span<const uint32_t> holes, std::string_view text);

}  // namespace dejabug
