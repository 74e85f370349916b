// The tree-kernel paper's questions on finding clones. Each returns tables of results.
#pragma once

#include <string>
#include <vector>

#include "kernel/tree.h"
#include "papers/benchmark_data.h"

namespace dejabug {

struct Sampling {
  size_t queries = 100;  // For each row of a table.
  uint64_t seed = 1;
  Labels labels = Labels::Spelled;
};

// RQ1, per functionality, and RQ3, per clone type.
std::string evaluate_clone_retrieval(const Benchmark& benchmark, const Sampling& sampling);

// RQ2. In each repository, functions that got the same edit in one commit are relevant to each other.
std::string evaluate_same_edit(const std::vector<std::string>& repositories, const Sampling& sampling);

}  // namespace dejabug
