// Relates upstream's fixes to each other, and to the commits that they build on.
#pragma once

#include <span>

#include "index/knowledge.h"
#include "upstream/closest.h"
#include "upstream/picks.h"
#include "upstream/verdict.h"

namespace dejabug {

// The base of `knowledge` is the closest upstream version.
struct Comparison {
  const Index& index;
  const Knowledge& knowledge;
  const Inventory& inventory;
  const Picks& picks;
  const AtomTree& tree;
};

// Fills in `depends_on` and `new_names`. Who wrote the lines that a fix edits can also change its status.
// `commits` are the verdicts' numbers, oldest first.
void link_fixes(const Comparison& comparison, const Repository& upstream, std::span<const uint32_t> commits,
                std::span<FixVerdict> verdicts);

}  // namespace dejabug
