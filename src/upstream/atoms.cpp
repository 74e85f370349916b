#include "upstream/atoms.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/hash.h"
#include "base/text.h"
#include "syntax/lexer.h"

namespace dejabug {
namespace {

Atom atom_of(std::string_view spelling, uint32_t offset) {
  Atom atom{0, offset, static_cast<uint32_t>(spelling.size()), Atom::Literal};
  const char first = spelling.front();
  const bool is_quoted = spelling.size() > 1 && first == spelling.back() && (first == '"' || first == '\'');
  if (is_word_byte(first)) {
    if (is_word_byte(spelling.back()) && (first < '0' || first > '9')) atom.kind = Atom::Name;
  } else if (spelling.size() == 1) {
    atom.kind =
        std::string_view("()[]{},;.").find(first) != std::string_view::npos ? Atom::Mark : Atom::Operator;
  }
  // A formatter may change a string's quotes.
  atom.hash = fold(is_quoted ? hash_bytes(spelling.substr(1, spelling.size() - 2), 1) : hash_bytes(spelling));
  return atom;
}

}  // namespace

Atoms atoms_of(const Language& language, std::string_view text) {
  constexpr uint32_t kStepIn = 1;
  constexpr uint32_t kStepOut = 2;
  const bool indentation_nests =
      language.lexis.nesting == Nesting::Indentation && language.lexis.block_end.empty();
  Lexer lexer(language, text, Lexer::ReadDirectives);
  Atoms atoms;
  atoms.reserve(text.size() / 6);
  size_t indent = std::string_view::npos;
  size_t previous_end = 0;
  bool is_continued = false;
  for (std::string_view spelling = lexer.next(); !spelling.empty(); spelling = lexer.next()) {
    const auto offset = static_cast<uint32_t>(spelling.data() - text.data());
    if (indentation_nests && !is_continued) {
      const size_t line_end = text.substr(previous_end, offset - previous_end).rfind('\n');
      if (line_end != std::string_view::npos || previous_end == 0) {
        const size_t column = offset - previous_end - (line_end + 1);
        if (indent != std::string_view::npos && column != indent)
          atoms.push_back({column > indent ? kStepIn : kStepOut, offset, 0, Atom::Operator});
        indent = column;
      }
    }
    previous_end = lexer.position();
    is_continued = spelling == "\\" || lexer.depth() > 0;
    if (spelling != "\\") atoms.push_back(atom_of(spelling, offset));
  }
  return atoms;
}

Range atoms_within(AtomSpan atoms, Range bytes) {
  const auto first_from = [&](uint32_t offset) {
    return static_cast<uint32_t>(std::ranges::lower_bound(atoms, offset, {}, &Atom::offset) - atoms.begin());
  };
  return {first_from(bytes.begin), first_from(bytes.end)};
}

uint32_t weight_of(AtomSpan atoms) {
  uint32_t weight = 0;
  for (const Atom& atom : atoms) weight += atom.weight();
  return weight;
}

uint32_t heading_of(AtomSpan member) {
  constexpr size_t kMostAtoms = 40;
  static const uint32_t annotation = fold(hash_bytes("@"));
  static const std::array ends = {fold(hash_bytes("(")), fold(hash_bytes("{")), fold(hash_bytes("="))};
  static const uint32_t macro = fold(hash_bytes("define"));
  if (member.size() > 2 && member[1].hash == macro) return member[2].hash;
  for (size_t at = 2; at < std::min(member.size(), kMostAtoms); ++at) {
    const bool follows_name = member[at - 1].kind == Atom::Name && member[at - 2].hash != annotation;
    if (follows_name && std::ranges::find(ends, member[at].hash) != ends.end()) return member[at - 1].hash;
  }
  return 0;
}

Range widened(Range range, uint32_t reach, Range limits) {
  return {std::max(range.begin, limits.begin + reach) - reach, std::min(range.end + reach, limits.end)};
}

bool has_whole_word(std::string_view text, std::string_view word) {
  for (const char* at = text.begin();
       (at = static_cast<const char*>(memmem(at, text.end() - at, word.data(), word.size()))) != nullptr;
       ++at) {
    const char* end = at + word.size();
    if ((at == text.begin() || !is_word_byte(at[-1])) && (end == text.end() || !is_word_byte(*end)))
      return true;
  }
  return false;
}

std::vector<uint32_t> line_starts(std::string_view text) {
  std::vector<uint32_t> starts;
  for (size_t start = 0; start < text.size(); start = std::min(text.find('\n', start), text.size()) + 1)
    starts.push_back(static_cast<uint32_t>(start));
  starts.push_back(static_cast<uint32_t>(text.size()));
  return starts;
}

uint32_t line_at(std::span<const uint32_t> starts, uint32_t offset) {
  const auto after = std::upper_bound(starts.begin(), starts.end() - 1, offset);
  return static_cast<uint32_t>(std::max<ptrdiff_t>(after - starts.begin() - 1, 0));
}

}  // namespace dejabug
