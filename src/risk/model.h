#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "risk/boosted_trees.h"
#include "risk/features.h"

namespace dejabug {

// Boosted trees that give the probability that a later fix will edit what a change wrote in a function.
// docs/risk-model.md describes the model and its file.
struct RiskModel : BoostedTrees {
  double note_threshold = 1;  // About 2% of changed functions reach it.
  // A commit's log-odds are linear in the logarithm of its functions' summed probabilities.
  double commit_slope = 1;
  double commit_bias = 0;

  static const RiskModel& shipped();
  // Throws Error if the text is not a model for these features.
  static RiskModel parse(std::string_view text);
  std::string serialize() const;

  double probability(const Features& features) const;
  double commit_probability(double summed_probabilities) const;

  // What raised the probability most, in plain words.
  std::vector<std::string> reasons(const Features& features) const;
};

}  // namespace dejabug
