#pragma once

#include <span>
#include <vector>

#include "risk/boosted_trees.h"

namespace dejabug {

struct TrainingSet {
  std::vector<float> values;  // Row by row.
  std::vector<float> labels;
  std::vector<float> weights;
  std::vector<float> starts;  // The log-odds that the trees add to.

  void add(std::span<const float> features, double label, double weight, double start);
};

struct Boosting {
  int trees;
  int depth;
  double rate;
  double least_weight;  // Of a leaf, as XGBoost's min_child_weight.
  double feature_share;
  // For each feature, 1 if it may only raise the odds, -1 if only lower them, else 0. Fixing the direction
  // of what is plainly monotone helps a model carry over to other projects.
  std::vector<int> directions;
  int bins = 256;  // How many thresholds a feature may be split at.
};

// Fits trees with XGBoost; their bias is 0. Repeatable.
BoostedTrees boost(const TrainingSet& set, const Boosting& settings);

}  // namespace dejabug
