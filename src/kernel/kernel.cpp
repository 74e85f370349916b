#include "kernel/kernel.h"

#include "kernel/log_number.h"
#include "kernel/scorer.h"

namespace dejabug {

struct Kernel::State {
  // Of a tree's kernel with itself.
  struct Norm {
    double inverse_root = -1;  // Negative until known; not a number where it overflowed.
    double log = 0;
  };

  const Forest& forest;
  Scorer<double> fast{forest};
  Scorer<LogNumber> wide{forest};
  std::vector<Norm> norms;

  void learn_norm(TreeId tree) {
    fast.set_query(tree);
    const double value = fast.score(tree);
    norms[tree] = {value > 0 ? 1 / std::sqrt(value) : 0, std::log(value)};
    if (std::isfinite(value)) return;
    wide.set_query(tree);
    norms[tree] = {std::nan(""), wide.score(tree).log};
  }

  KernelValue compare_huge(TreeId a, TreeId b) {
    wide.set_query(a);
    const double log = wide.score(b).log;
    return {std::exp(log), std::isfinite(log) ? std::exp(log - ((norms[a].log + norms[b].log) / 2)) : 0};
  }
};

Kernel::Kernel(const Forest& forest) : state_(new State{forest}) {}

Kernel::~Kernel() = default;

std::vector<KernelValue> Kernel::compare(TreeId query, std::span<const TreeId> candidates) {
  State& state = *state_;
  state.norms.resize(state.forest.tree_count());
  if (state.norms[query].inverse_root < 0) state.learn_norm(query);
  for (const TreeId tree : candidates) {
    if (state.norms[tree].inverse_root < 0) state.learn_norm(tree);
  }
  state.fast.set_query(query);
  std::vector<KernelValue> values(candidates.size());
  for (size_t i = 0; i < candidates.size(); ++i) {
    const double scale = state.norms[query].inverse_root * state.norms[candidates[i]].inverse_root;
    if (std::isnan(scale)) {
      values[i] = state.compare_huge(query, candidates[i]);
    } else {
      values[i].value = state.fast.score(candidates[i]);
      values[i].normalized = values[i].value * scale;
    }
    values[i].normalized = std::min(values[i].normalized, 1.0);
  }
  return values;
}

KernelValue compare_trees(const LabelledTree& a, const LabelledTree& b, const KernelSettings& settings) {
  Forest forest(settings);
  const TreeId query = forest.add(a);
  const TreeId candidate = forest.add(b);
  return Kernel(forest).compare(query, {&candidate, 1}).front();
}

}  // namespace dejabug
