#pragma once

#include <memory>
#include <span>
#include <vector>

#include "detect/findings.h"
#include "index/retrieval.h"
#include "match/aligner.h"

namespace dejabug {

// A past fix that retrieval proposed for a function.
struct RankedFix {
  std::shared_ptr<const PastFix> fix;
  const Change* change = nullptr;  // Null for a fix from another repository.
  double trust = 1;                // From 0 to 1: how likely the edit is to be the fix of a bug.
  double buggy_similarity = 0;
  double fixed_similarity = 0;
};

// See RankedFix::trust.
double trust_in(const Verdict& verdict);
double trust_in(const Index& index, const FixEntry& entry, const PastFix& fix);

// Of the 100 candidates, the closest few and all whose edits might apply.
std::vector<RankedFix> nearest_fixes(const Knowledge& knowledge, const Function& function,
                                     std::span<const Range> statements, Retriever& retriever);

// Fills in the similarities, and sorts by them.
void rank_fixes(const Function& function, std::vector<RankedFix>& ranked, Ranker& ranker);

using SiteFilter = std::function<bool(const RankedFix&, const Site&)>;

// One finding for each past fix whose bug stands at `written` in the place's function. A bug that the
// change only kept or moved does not count: `changes` are all the functions that it touched. An audit has
// none, and decides with `lives_on`.
std::vector<Finding> find_known_bugs(const Knowledge& knowledge, const Place& place,
                                     std::span<const Range> written, std::span<const RankedFix> ranked,
                                     std::span<const FunctionChange> changes,
                                     const SiteFilter& lives_on = {});

}  // namespace dejabug
