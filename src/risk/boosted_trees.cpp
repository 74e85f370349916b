#include "risk/boosted_trees.h"

#include <algorithm>
#include <cmath>

namespace dejabug {
namespace {

// Calls `visit(node, child)` along the path that the features take, and returns the leaf's value.
template <class Visit>
float descend(const std::vector<BoostedTrees::Node>& tree, std::span<const float> features,
              const Visit& visit) {
  const BoostedTrees::Node* node = tree.data();
  while (node->below != 0) {
    const BoostedTrees::Node* child =
        &tree[node->below + static_cast<uint32_t>(features[node->feature] >= node->threshold)];
    visit(*node, *child);
    node = child;
  }
  return node->value;
}

}  // namespace

double logistic(double log_odds) {
  return 1 / (1 + std::exp(-log_odds));
}

double BoostedTrees::log_odds(std::span<const float> features) const {
  double sum = bias;
  for (const std::vector<Node>& tree : trees) sum += descend(tree, features, [](const Node&, const Node&) {});
  return sum;
}

std::vector<double> BoostedTrees::effects(std::span<const float> features) const {
  std::vector<double> sums(features.size());
  for (const std::vector<Node>& tree : trees) {
    descend(tree, features,
            [&](const Node& node, const Node& child) { sums[node.feature] += child.value - node.value; });
  }
  return sums;
}

std::vector<uint32_t> BoostedTrees::strongest(std::span<const float> features) const {
  const std::vector<double> sums = effects(features);
  std::vector<uint32_t> raising;
  for (uint32_t feature = 0; feature < sums.size(); ++feature) {
    if (sums[feature] > 0) raising.push_back(feature);
  }
  std::ranges::stable_sort(raising, std::greater(), [&](uint32_t feature) { return sums[feature]; });
  return raising;
}

}  // namespace dejabug
