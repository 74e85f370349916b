#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "history/changeset.h"

namespace dejabug {

// A past change with its code, as the index keeps it for matching and for reports.
struct Lesson {
  std::string path;
  PlacedFunction before;  // Empty in the paper's corpus.
  PlacedFunction after;
  std::vector<Edit> edits;  // Those that tell the buggy side from the fixed one.

  std::string serialize() const;
  static Lesson parse(std::string_view bytes);
  size_t bytes() const { return path.size() + (before ? before->bytes() : 0) + after->bytes(); }
};

// The edits that change behaviour; or, where there are none, those of wording.
std::vector<Edit> telling_edits(const std::vector<Edit>& edits);

// Terms of the inverted index, sorted and distinct. The kinds never collide but by chance.
using Terms = std::vector<uint32_t>;

// The statements in some ranges, and `reach` neighbours on each side.
Terms site_terms(const Function& function, std::span<const Range> ranges, uint32_t reach);
Terms fix_site_terms(const Function& before, std::span<const Edit> edits);
// All distinctive statements.
Terms body_terms(const Function& function);
// Stands for all that changed between two versions of a named function, whatever else it holds.
uint32_t edit_term(const Function& before, const Function& after, std::string_view name);
// Names and pairs of names, for the paper's retrieval by text.
Terms text_terms(const Function& function);

}  // namespace dejabug
