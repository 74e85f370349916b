#pragma once

#include <string_view>

#include "history/commit_shape.h"

namespace dejabug {

constexpr int kFixEvidence = 3;

// Whether the commit can have changed what the product does.
bool changes_product(const CommitShape& shape);

// Points for a commit being a bug fix, from its message, change log, diff and tests. From kFixEvidence up
// it is taken for one. Naming an issue alone never suffices.
int fix_evidence(std::string_view message, const CommitShape& shape);

// Whether the message announces a refactoring or a clean-up.
bool announces_refactoring(std::string_view message);

}  // namespace dejabug
