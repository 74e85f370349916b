#pragma once

#include <functional>
#include <vector>

#include "upstream/verdict.h"

namespace dejabug {

// Reads the pieces of fixes whose `commit` is filled in, in parallel. `judge` then gets each one's position.
void read_and_judge(Sources& upstream, const std::vector<FixVerdict*>& verdicts,
                    const std::function<void(size_t, FilesBefore&)>& judge);

}  // namespace dejabug
