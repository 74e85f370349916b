#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "detect/candidate.h"
#include "risk/boosted_trees.h"

namespace dejabug {

// Turns evidence into the probability that a place needs the edit. docs/judge.md describes the model.
struct Judge : BoostedTrees {
  // Turns the trees' sum into log-odds that hold in other projects.
  struct Scale {
    double slope = 1;
    double offset = 0;

    double operator()(double sum) const { return (slope * sum) + offset; }
  };
  using Scales = std::array<Scale, 3>;

  // An edit under review, a past fix in a check, and one in an audit each have their own scale.
  static size_t scale_of(const Evidence& evidence) {
    return static_cast<size_t>(evidence[Clue::kIsPastFix] > 0) +
           static_cast<size_t>(evidence[Clue::kIsAudit] > 0);
  }

  Scales scales;
  double lead_threshold = 1;  // Less likely candidates are shown only on request.

  static const Judge& shipped();
  // Throws Error if the text is no model, or needs a clue that does not exist.
  static Judge parse(std::string_view text);
  std::string serialize() const;

  double of_trees(const Evidence& evidence) const;
  // Raises the probability of the copies in plain_copy.h.
  static double with_floors(const Evidence& evidence, double of_trees);
  double probability(const Evidence& evidence) const;
  // Fills in their probabilities, and returns the highest.
  double weigh(std::span<Candidate> candidates) const;
  // What raised the probability most, in plain words.
  std::vector<std::string> reasons(const Evidence& evidence) const;
  // The same for what lowered it.
  std::vector<std::string> doubts(const Evidence& evidence) const;
  // The clues that moved the trees' log-odds most, either way, and by how much.
  std::vector<std::pair<Clue::Id, double>> weightiest(const Evidence& evidence) const;
};

}  // namespace dejabug
