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

// A commit's change, and what was known before it.
struct PastChange {
  uint32_t commit;
  const std::string& base;  // Empty for a first commit.
  const Knowledge& knowledge;
  const Changeset& changeset;
};

// `visit` runs on any thread, and returns what must then run in the order of `commits`, which are no merges.
void revisit(Sources& sources, const Index& index, const std::vector<uint32_t>& commits,
             const std::function<std::function<void()>(const PastChange&)>& visit);

// Reviews each commit that the index's tips reach, other than merges, knowing only its ancestors.
// `visit` is called in order, parents first.
void replay(Sources& sources, const Index& index, const ReviewOptions& options,
            const std::function<void(Replayed)>& visit);

// The commits that the index's tips reach, parents first, in an order that every index shares.
std::vector<uint32_t> commits_in_order(const Index& index);

}  // namespace dejabug
