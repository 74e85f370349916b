#pragma once

#include <memory>
#include <span>
#include <vector>

#include "detect/clues.h"
#include "index/retrieval.h"

namespace dejabug {

// A past fix that retrieval proposed for a function.
struct RankedFix {
  std::shared_ptr<const PastFix> fix;
  const Change* change = nullptr;  // Null for a fix from another repository.
  Verdict verdict;
  double buggy_similarity = 0;
  double fixed_similarity = 0;
};

// Of the 100 candidates, the closest few and all whose edits might apply; closest first.
std::vector<RankedFix> nearest_fixes(const Knowledge& knowledge, const Function& function,
                                     std::span<const Range> statements, Retriever& retriever);

// The closest few, with their similarities, and sorted by them.
std::vector<RankedFix> rank_closest(const Function& function, std::span<const RankedFix> proposed,
                                    Ranker& ranker);

// The places in the target that have the old code of a proposed fix. If the target has a `change`, only
// those that it wrote: code that the change kept or moved is nothing new.
std::vector<Candidate> find_known_bugs(const Scene& scene, Target target,
                                       std::span<const RankedFix> proposed);

// The same for a function that a change writes.
std::vector<Candidate> find_known_bugs(const Scene& scene, const FunctionChange& change,
                                       std::span<const RankedFix> proposed);

}  // namespace dejabug
