// The code outside functions, as units that are learned from and matched like functions.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "syntax/function.h"
#include "syntax/parser.h"

namespace dejabug {

constexpr std::string_view kTopLevel = "<top level>";

// Each constant, field and table, and each run of statements, in source order. `functions` are the nodes of
// the outermost functions, which are left out of them.
std::vector<PlacedFunction> units_outside(const Language& language, const SyntaxTree& tree,
                                          std::string_view text, std::span<const uint32_t> functions);

}  // namespace dejabug
