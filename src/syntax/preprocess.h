#pragma once

#include <optional>
#include <string_view>

#include "syntax/pieces.h"

namespace dejabug {

struct Parsing {
  PieceCache* cache = nullptr;
  bool at_once = false;  // Without cutting long blocks out.
};

// As `parse_in_pieces`, but first blanks the directives, macros and annotations that a grammar would trip
// over. Every offset is kept.
std::optional<SyntaxTree> parse_source(const Language& language, std::string_view text,
                                       const Parsing& parsing = {});

// Whether the brace that starts `rest` only wraps members, as in `cfg_unix! { fn f() {} }`.
bool wraps_members(const Language& language, std::string_view previous, std::string_view rest);

// Such as API_EXPORT or __init.
bool looks_like_macro(std::string_view word);

// Whether C code has an #else or #elif.
bool has_branches(std::string_view text);

}  // namespace dejabug
