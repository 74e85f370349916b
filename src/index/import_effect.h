#pragma once

#include <vector>

#include "index/index.h"

namespace dejabug {

// The commits, among those that the index's tips reach, on which it disagrees with earlier rules.
struct ImportEffect {
  size_t promoted = 0;
  std::vector<CommitInfo> demoted;  // Newest first.
};

ImportEffect effect_since(const Repository& repository, const FixRules& earlier, const Index& index);

}  // namespace dejabug
