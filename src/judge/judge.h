#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "detect/candidate.h"
#include "risk/boosted_trees.h"

namespace dejabug {

// Turns evidence into the probability that a place needs the edit. docs/judge.md describes the model and its
// file.
struct Judge : BoostedTrees {
  double lead_threshold = 1;  // Less likely candidates are shown only on request.

  static const Judge& shipped();
  // Throws Error if the text is no model, or needs a clue that does not exist.
  static Judge parse(std::string_view text);
  std::string serialize() const;

  double probability(const Evidence& evidence) const;
  // Fills in their probabilities, and returns the highest.
  double weigh(std::span<Candidate> candidates) const;
  // What raised the probability most, in plain words.
  std::vector<std::string> reasons(const Evidence& evidence) const;
};

}  // namespace dejabug
