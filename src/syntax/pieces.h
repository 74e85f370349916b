#pragma once

#include <optional>
#include <string_view>

#include "base/cache.h"
#include "syntax/parser.h"

namespace dejabug {

// Parses long code a block at a time, so that the next version of a function costs only the blocks that
// differ.
//
// Large blocks are cut out, each piece is parsed alone, and the trees are joined. The cuts depend on the text
// alone, so the result is the same with any cache or none. It is also what `parse` gives, unless the code has
// errors and macros: then an error spoils only its own piece.

using PieceCache = Cache<SyntaxTree>;

// `cache` may be null. Empty if the parser gave up.
std::optional<SyntaxTree> parse_in_pieces(const Language& language, std::string_view text, PieceCache* cache);

}  // namespace dejabug
