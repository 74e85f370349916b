#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "changes/changeset.h"

namespace dejabug {

// What one fix did to one function. The paper's corpus keeps other changes in the same form, without
// `before`.
struct PastFix {
  CommitInfo commit;  // The index fills in only the id; see `Repository::describe`.
  std::string path;
  PlacedFunction before;
  PlacedFunction after;
  std::string repository;   // Empty for this one.
  std::vector<Edit> edits;  // Those that tell the buggy side from the fixed one.

  // Without the commit and the repository.
  std::string serialize() const;
  static PastFix parse(std::string_view bytes);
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
