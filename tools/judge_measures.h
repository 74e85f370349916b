#pragma once

#include <functional>
#include <string>
#include <vector>

#include "judge_data.h"

namespace dejabug {

// For each sample.
struct Assessment {
  std::vector<double> scores;  // Log-odds.
  std::vector<double> truths;  // 1 or 0 if it is labelled, else an estimate made with hindsight.
};

// Of the real candidates that `admits` accepts, the best of each checked commit and of each audited function;
// the highest first.
std::vector<size_t> best_of_each(const JudgeData& data, const std::vector<double>& scores,
                                 const std::function<bool(const Sample&)>& admits);

// The probability that the best candidate of this share of the checked commits reaches.
double threshold_for(const JudgeData& data, const Assessment& assessment, double share);

// One line: how many repeats are shown, and how many of the best candidates are true, at a few volumes.
std::string describe_ranking(const JudgeData& data, const Assessment& assessment);

// A line for each band of probability: how many of its candidates are true.
std::vector<std::string> describe_calibration(const JudgeData& data, const Assessment& assessment);

}  // namespace dejabug
