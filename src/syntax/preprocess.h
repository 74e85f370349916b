#pragma once

#include <optional>
#include <string_view>

#include "syntax/pieces.h"

namespace dejabug {

// As `parse_in_pieces`, but first blanks the directives, macros and annotations that a grammar would trip
// over. Every offset is kept.
std::optional<SyntaxTree> parse_source(const Language& language, std::string_view text,
                                       PieceCache* cache = nullptr);

// Such as API_EXPORT or __init.
bool looks_like_macro(std::string_view word);

}  // namespace dejabug
