#pragma once

#include <optional>
#include <string_view>

#include "syntax/parser.h"

namespace dejabug {

// As `parse`, but first blanks the directives and macros that the grammars of the C family would trip over.
// Every offset is kept.
std::optional<SyntaxTree> parse_source(const Language& language, std::string_view text);

// Such as API_EXPORT or __init.
bool looks_like_macro(std::string_view word);

}  // namespace dejabug
