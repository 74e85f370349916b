// Cuts a file into members that parse on their own, about 50 times faster than parsing it.
//
// Two versions of a file share almost all their members, so only those that differ need parsing. The cut
// depends on the file's bytes alone. Incremental reparsing was rejected: it is slower, and where code has
// syntax errors its result depends on the version that came before. A file whose brackets do not balance
// becomes a single member.
//
// The cut is a guess that the parser checks: where a member does not parse, see `settle` in extract.h.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/diff.h"
#include "languages/language.h"

namespace dejabug {

// The headers of the classes and namespaces around a member, and the text that closes them.
struct Surround {
  std::string opening;
  std::string closing;
};

struct Member {
  Range bytes;
  uint32_t line = 1;
  uint32_t surround = 0;
  uint64_t key = 0;  // Hash of the language, the surround and the bytes.
  bool may_hold_unit = true;
  bool assigns = false;  // It gives a field, constant or macro a value.
};

struct Outline {
  std::vector<Member> members;
  std::vector<Surround> surrounds;
};

Outline outline_of(const Language& language, std::string_view text);

// Whether code outside functions is a member by itself. Neighbours that are not form one run of statements.
bool stands_alone(const Language& language, std::string_view code);

// One member that spans the file, or one for each of its scripts.
Outline whole_outline(const Language& language, std::string_view text);

}  // namespace dejabug
