#pragma once

#include <string>
#include <vector>

#include "papers/eval_retrieval.h"

namespace dejabug {

// The tree-kernel paper's RQ4 and RQ5: is a change's nearest neighbour from an earlier month of its own
// class? `labels_path` may name a table in the Technical Debt Dataset's form; otherwise SZZ labels commits.
std::string evaluate_defects(const std::vector<std::string>& repositories, const std::string& labels_path,
                             const Sampling& sampling);

}  // namespace dejabug
