#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/function.h"
#include "syntax/outline.h"
#include "syntax/preprocess.h"

namespace dejabug {

// Code that could not be used, at a line of its file.
struct Problem {
  uint32_t line;
  std::string reason;

  std::string describe() const { return fmt::format("line {}: {}", line, reason); }
};

// Units in source order; a nested function follows the one that holds it.
struct Extraction {
  std::vector<PlacedFunction> functions;
  std::vector<Problem> problems;
  uint32_t errors = 0;  // Of syntax, also where they hide nothing.

  // Adds what a member gave, moving it to the member's place.
  void append(const Extraction& part, const Member& member);
  size_t bytes() const;
};

// Parses one member of `text`. Lines and offsets count from the member's start, from 0, so the result can
// be cached under the member's key.
Extraction extract_member(const Language& language, std::string_view text, const Outline& outline,
                          const Member& member, const Parsing& parsing = {});

// Parses all members. `text` is decoded.
Extraction extract_all(const Language& language, std::string_view text, const Outline& outline,
                       const Parsing& parsing = {});

// Whether a member's errors may come from where the file was cut. Where macros can stand for anything, they
// are the usual cause instead, and an error is best kept to its member.
inline bool doubts_cut(const Language& language, const Extraction& found) {
  return found.errors > 0 && !language.lexis.macros;
}

// The parser has the last word: if what all members gave is in doubt, and the whole file parses better, that
// counts.
Extraction settle(const Language& language, std::string_view text, Extraction by_member);

// Parses the new text of a unit on its own. Null if that gives no such unit.
FunctionPointer extract_again(const Function& unit, std::string_view text);

// A snippet that is one function, or else a small program taken as a whole. Throws Error if it is neither.
FunctionPointer extract_snippet(const Language& language, std::string_view text);

}  // namespace dejabug
