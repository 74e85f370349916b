#pragma once

#include <vector>

#include "detect/clues.h"

namespace dejabug {

enum class Reach : uint8_t {
  Holders,     // The functions that have a statement or the names at an edit.
  AlsoClones,  // Also those of the same name or build. That takes a look at every function.
};

// The live versions that may have the old code of the source's tweaks, the most promising first. It reads
// only the index, and its order is the same in every index.
std::vector<uint32_t> shortlist(const Scene& scene, const PastFix& source, Reach reach);

}  // namespace dejabug
