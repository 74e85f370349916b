// Decides whether a function stands on the old side of an edit that was made to other code.
//
// A buggy function and its fixed version are almost the same tree, so no similarity of whole functions can
// tell them apart. Instead, as a fuzzy `patch` would, this looks for what the edit removed, or for the gap
// that it filled, and then weighs how much of the surrounding code agrees.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "changes/edit.h"
#include "match/aligner.h"

namespace dejabug {

// An edited function. The parts must outlive it.
struct EditedFunction {
  const Function& before;
  const Function& after;
  std::span<const Edit> edits;
};

struct Match {
  std::vector<Site> sites;  // By edit, the best first.
  double old_share = 0;     // Of the edits' weight, how much has a site.
  double new_share = 0;     // How much the target already has.
  double evidence = 0;      // Of the best site.

  // Whether the target has more of the old code than of the new.
  bool on_old_side() const { return old_share >= 0.5 && old_share >= new_share; }
};

// It stops, with an empty match, once the target cannot be on the old side.
Match match_edits(const EditedFunction& source, const Function& target,
                  Tolerance tolerance = Tolerance::Names);

// Whether the edit only moves the ends of blocks, as happens when another edit wraps some code.
bool only_ends(const EditedFunction& source, const Edit& edit);

// The statements to point a reader at: the site's, or where it is a gap, the nearest that has code.
Range shown_statements(const Site& site, const Function& target);

}  // namespace dejabug
