// Code as a plain sequence of words and marks, without comments or layout.
//
// A fix may edit a macro, an `#if` or a type as well as a function, and a patch file holds only fragments. So
// upstream fixes are compared as atoms, which need no parser.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/diff.h"
#include "languages/language.h"

namespace dejabug {

struct Atom {
  enum Kind : uint8_t { Mark, Operator, Literal, Name };

  uint32_t hash;
  uint32_t offset;
  uint32_t size : 24;
  Kind kind : 8;

  // How much it says about which code this is.
  uint32_t weight() const { return kind == Mark ? 1 : kind == Operator ? 2 : 4; }
  uint32_t end() const { return offset + size; }
  std::string_view in(std::string_view text) const { return text.substr(offset, size); }
};

using Atoms = std::vector<Atom>;
using AtomSpan = std::span<const Atom>;

// Where indentation nests, each step in or out is an atom of no size.
Atoms atoms_of(const Language& language, std::string_view text);

// The atoms that start within these bytes.
Range atoms_within(AtomSpan atoms, Range bytes);

uint32_t weight_of(AtomSpan atoms);

inline AtomSpan slice_of(AtomSpan atoms, Range range) {
  return atoms.subspan(range.begin, range.size());
}

// The hash of a member's name, as far as its first atoms tell; otherwise 0.
uint32_t heading_of(AtomSpan member);

// The range with up to `reach` more on each side, within `limits`.
Range widened(Range range, uint32_t reach, Range limits);

// Whether the text has it, other than as a part of a longer word.
bool has_whole_word(std::string_view text, std::string_view word);

// Where each line starts, and then the text's size.
std::vector<uint32_t> line_starts(std::string_view text);

// From 0.
uint32_t line_at(std::span<const uint32_t> starts, uint32_t offset);

}  // namespace dejabug
