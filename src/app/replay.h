#pragma once

#include <functional>
#include <vector>

#include "judge/reviewer.h"

namespace dejabug {

struct Replayed {
  uint32_t commit;
  Report report;
  std::vector<Features> features;  // Of each function in the report.
};

// Reviews each commit that the index's tips reach, other than merges, knowing only its ancestors.
// `visit` is called in order, parents first.
void replay(Sources& sources, const Index& index, const ReviewOptions& options,
            const std::function<void(Replayed)>& visit);

// The commits that the index's tips reach, parents first, in an order that every index shares.
std::vector<uint32_t> commits_in_order(const Index& index);

}  // namespace dejabug
