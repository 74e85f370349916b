// Learns the judge in three steps.
//
// History has millions of examples, but shows only that an edit was made in two places, as refactorings are
// too. The labels say whether the second place needed it, but they are few. So:
//  1. A teacher learns from the labels. Beside the clues it sees what history did with each candidate.
//  2. It grades all candidates, and the judge learns those grades from the clues alone.
//  3. The judge's odds are scaled to how its best candidates fare in repositories that it never saw.
// Learning from history alone, or adding trees for the labels to that, ranked the labelled candidates worse.
#pragma once

#include <optional>
#include <vector>

#include "boosting.h"
#include "judge/judge.h"
#include "judge_measures.h"

namespace dejabug {

class JudgeTrainer {
 public:
  static constexpr uint32_t kFolds = 4;

  // `left_out` is a group of clues to do without, or none. `data` must outlive it.
  JudgeTrainer(const JudgeData& data, std::optional<size_t> left_out);

  // Grades and scores each real sample by models that saw none of its repository.
  const Assessment& validate();
  // Call `validate` first.
  Judge fit() const;

 private:
  Evidence visible(Evidence evidence) const;
  std::vector<float> with_hindsight(const Sample& sample) const;
  std::vector<double> grade_all(uint32_t fold) const;
  Judge fit_judge(uint32_t fold, const std::vector<double>& grades) const;
  Judge::Scale fit_scale(size_t scale) const;

  const JudgeData& data_;
  std::optional<size_t> left_out_;
  std::vector<double> weights_;
  Assessment held_out_;
  Judge::Scales scales_;
};

}  // namespace dejabug
