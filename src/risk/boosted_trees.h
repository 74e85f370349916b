#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace dejabug {

// Decision trees whose leaves add up to log-odds.
struct BoostedTrees {
  struct Node {
    uint32_t feature;
    float threshold;
    uint32_t below;  // The child for smaller values; the other follows it. 0 in a leaf.
    float value;     // The mean log-odds under this node.
  };

  std::vector<std::vector<Node>> trees;
  double bias = 0;

  double log_odds(std::span<const float> features) const;
  // How much each feature added to the log-odds.
  std::vector<double> effects(std::span<const float> features) const;
  // The features that raised the log-odds, the strongest first.
  std::vector<uint32_t> strongest(std::span<const float> features) const;
};

double logistic(double log_odds);

}  // namespace dejabug
