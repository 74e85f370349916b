// SZZ (tree-kernel paper, section III-A): from a fix to the change that induced its bug.
//
// Instead of running git blame, statements are followed back through the steps that the one history walk
// stored. Layout, comments and renamed locals leave no step, so they are passed for free; so are moves
// between functions and files, merges, mass renames and the commits in .git-blame-ignore-revs.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "history/ancestry.h"
#include "history/fix_rules.h"

namespace dejabug {

// What SZZ reads. The parts must outlive it.
struct BlameSource {
  const History& history;
  std::span<const Verdict> verdicts;      // By commit.
  const std::set<uint32_t>& passed_over;  // The commits that .git-blame-ignore-revs lists.
};

// A change that wrote code which a fix had to edit.
struct Suspect {
  uint32_t change;
  double weight;
  uint32_t edited_by;  // The fix's own change.
  uint32_t statement;  // Of the version that that took.
};

class Szz {
 public:
  explicit Szz(const BlameSource& source);

  // Uses only the fix's ancestors. Quickest when fixes come in the index's order.
  std::vector<Suspect> suspects(uint32_t fix);

  // The suspect commit that wrote most of what was edited, the later of equals, or kNone.
  // Naming them all would mostly name innocent ones.
  uint32_t inducing_commit(uint32_t fix);

 private:
  struct Cursor {
    uint32_t version;
    uint32_t path;
    uint32_t statement;
    uint32_t generation;
  };

  void add_suspects(uint32_t fix, int64_t reported_at, std::vector<Suspect>& found);
  const Change* origin(Cursor cursor) const;
  bool step_back(const Change& change, Cursor& cursor) const;
  bool passes_through(const Change& change, const Step& step) const;

  BlameSource source_;
  const History& history_;
  Ancestry ancestry_;
};

// For each commit that induced a bug fixed within `ancestry`, the first such fix.
std::map<uint32_t, uint32_t> first_fixes(const BlameSource& source, const Ancestry& ancestry);

}  // namespace dejabug
