#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernel/forest.h"

namespace dejabug {

struct KernelValue {
  double value;       // Infinite where it overflows a double.
  double normalized;  // From 0 to 1, whatever the trees' sizes. Rank by this.
};

// Compares trees of a forest, which must outlive it. It holds scratch space, so each thread needs its own.
// Throws Error on trees past the limits.
class Kernel {
 public:
  explicit Kernel(const Forest& forest);
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel();

  // One value for each candidate.
  std::vector<KernelValue> compare(TreeId query, std::span<const TreeId> candidates);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

KernelValue compare_trees(const LabelledTree& a, const LabelledTree& b, const KernelSettings& settings);

}  // namespace dejabug
