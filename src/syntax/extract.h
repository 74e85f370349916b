#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/function.h"
#include "syntax/outline.h"
#include "syntax/pieces.h"

namespace dejabug {

// Code that could not be used, at a line of its file.
struct Problem {
  uint32_t line;
  std::string reason;

  std::string describe() const { return fmt::format("line {}: {}", line, reason); }
};

// Functions in source order; a nested function follows the one that holds it.
struct Extraction {
  std::vector<PlacedFunction> functions;
  std::vector<Problem> problems;

  // Adds what a member gave, moving it to the member's place.
  void append(const Extraction& part, const Member& member);
  size_t bytes() const;
};

// Parses one member of `text`. Lines and offsets count from the member's start, from 0, so the result can
// be cached under the member's key.
Extraction extract_member(const Language& language, std::string_view text, const Outline& outline,
                          const Member& member, PieceCache* cache = nullptr);

// Parses all members. `text` is decoded.
Extraction extract_all(const Language& language, std::string_view text, const Outline& outline);

// A snippet that is one function, or else a small program taken as a whole. Throws Error if it is neither.
FunctionPointer extract_snippet(const Language& language, std::string_view text);

}  // namespace dejabug
