#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "changes/changeset.h"
#include "changes/tweak.h"
#include "index/terms.h"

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
  std::vector<Tweak> tweaks;

  // Fills in `edits` and `tweaks`.
  void compare_sides();

  // Without the commit and the repository.
  std::string serialize() const;
  static PastFix parse(std::string_view bytes);
  size_t bytes() const { return path.size() + (before ? before->bytes() : 0) + after->bytes(); }
};

// The edits that change behaviour; or, where there are none, those of wording.
std::vector<Edit> telling_edits(const std::vector<Edit>& edits);

}  // namespace dejabug
