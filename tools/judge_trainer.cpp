#include "judge_trainer.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/parallel_for.h>

#include <cmath>

#include "base/hash.h"

namespace dejabug {
namespace {

constexpr uint32_t kNoFold = JudgeTrainer::kFolds;
constexpr double kStart = -3;
// An edit that its commit did make twice is only a stand-in for one that was forgotten.
constexpr double kHiddenWeight = 0.3;

bool is_held_out(const Sample& sample, uint32_t fold) {
  return sample.repository % JudgeTrainer::kFolds == fold;
}

bool is_drawn(const Sample& sample, uint32_t one_in) {
  return fold(mix(sample.key, 0)) % one_in == 0;
}

// A close call teaches more with its probability than with its label alone.
double grade_of_label(const Sample& sample) {
  return ((sample.is_true ? 1 : 0) + sample.belief) / 2;
}

Boosting with_directions(Boosting settings, std::initializer_list<int> after_clues = {}) {
  for (const Clue& clue : kClues) settings.directions.push_back(clue.direction);
  settings.directions.insert(settings.directions.end(), after_clues);
  settings.bins = 64;
  return settings;
}

}  // namespace

JudgeTrainer::JudgeTrainer(const JudgeData& data, std::optional<size_t> left_out)
    : data_(data), left_out_(left_out) {
  absl::flat_hash_map<std::pair<uint32_t, Row::Outcome>, double> counts;
  for (const Sample& sample : data.samples) ++counts[{sample.commit, sample.sequel.outcome}];
  // One commit's many candidates are not that many pieces of evidence.
  constexpr double kFew = 8;
  for (const Sample& sample : data.samples) {
    const double alike =
        sample.is_of_audit() || sample.is_labelled ? 1 : counts[{sample.commit, sample.sequel.outcome}];
    weights_.push_back(sample.is_real() ? 1 / std::sqrt(std::max(alike / kFew, 1.0))
                                        : kHiddenWeight / std::sqrt(alike));
  }
}

Evidence JudgeTrainer::visible(Evidence evidence) const {
  for (size_t clue = 0; left_out_ && clue < kClues.size(); ++clue) {
    if (kClues[clue].group == left_out_) evidence.set(clue, 0);
  }
  return evidence;
}

std::vector<float> JudgeTrainer::with_hindsight(const Sample& sample) const {
  const Evidence evidence = visible(sample.evidence);
  const Row::Sequel& sequel = sample.sequel;
  std::vector<float> values(evidence.values().begin(), evidence.values().end());
  for (const uint32_t fact : std::initializer_list<uint32_t>{
           sequel.outcome == Row::Later || sequel.outcome == Row::Hidden, sequel.outcome == Row::OtherFix,
           sequel.by_fix, sequel.is_of_fix, sequel.by_functions, sequel.after_days})
    values.push_back(static_cast<float>(fact));
  return values;
}

std::vector<double> JudgeTrainer::grade_all(uint32_t fold) const {
  // The labels are of likely candidates. One that is drawn at random and was never edited is nearly always
  // false, and shows the teacher what the rest look like.
  constexpr uint32_t kUneditedStep = 330;
  TrainingSet set;
  for (const Sample& sample : data_.samples) {
    if (is_held_out(sample, fold)) continue;
    if (sample.is_labelled) {
      set.add(with_hindsight(sample), grade_of_label(sample), 1, kStart);
    } else if (sample.sequel.outcome == Row::Unedited && is_drawn(sample, kUneditedStep)) {
      set.add(with_hindsight(sample), 0, 0.5, kStart);
    }
  }
  const Boosting settings{.trees = 300, .depth = 3, .rate = 0.1, .least_weight = 3, .feature_share = 0.25};
  const BoostedTrees teacher{boost(set, with_directions(settings, {1, 1, 1, 1, 0, 0})).trees, kStart};
  std::vector<double> grades(data_.samples.size());
  tbb::parallel_for(size_t{0}, grades.size(), [&](size_t i) {
    const Sample& sample = data_.samples[i];
    grades[i] =
        sample.is_labelled ? grade_of_label(sample) : logistic(teacher.log_odds(with_hindsight(sample)));
  });
  return grades;
}

Judge JudgeTrainer::fit_judge(uint32_t fold, const std::vector<double>& grades) const {
  TrainingSet set;
  for (size_t i = 0; i < data_.samples.size(); ++i) {
    const Sample& sample = data_.samples[i];
    // Of the dull candidates only some are used, and weigh as much as all.
    const uint32_t step = sample.is_labelled || (grades[i] > 0.12 && sample.is_real()) ? 1
                          : sample.sequel.outcome == Row::Unedited                     ? 30
                                                                                       : 4;
    if (!is_held_out(sample, fold) && is_drawn(sample, step))
      set.add(visible(sample.evidence).values(), grades[i], weights_[i] * step, kStart);
  }
  const Boosting settings{.trees = 280, .depth = 5, .rate = 0.09, .least_weight = 5, .feature_share = 0.3};
  return {{boost(set, with_directions(settings)).trees, kStart}};
}

// A logistic fit by gradient descent, on the candidates that users would see first.
Judge::Scale JudgeTrainer::fit_scale(size_t scale) const {
  constexpr double kLeastSeen = 0.12;
  constexpr int kSteps = 4000;
  std::vector<size_t> seen = best_of_each(data_, held_out_.scores, [&](const Sample& sample) {
    return Judge::scale_of(sample.evidence) == scale;
  });
  std::erase_if(seen, [&](size_t i) { return logistic(held_out_.scores[i]) < kLeastSeen; });
  const double rate = 1 / static_cast<double>(std::max<size_t>(seen.size(), 1));
  Judge::Scale line;
  for (int step = 0; step < kSteps; ++step) {
    const Judge::Scale last = line;
    for (const size_t i : seen) {
      const double error = logistic(last(held_out_.scores[i])) - held_out_.truths[i];
      line.slope -= rate * error * held_out_.scores[i];
      line.offset -= rate * error;
    }
  }
  return line;
}

const Assessment& JudgeTrainer::validate() {
  const size_t size = data_.samples.size();
  held_out_ = {std::vector<double>(size), std::vector<double>(size)};
  tbb::parallel_for(uint32_t{0}, kFolds, [&](uint32_t fold) {
    const std::vector<double> grades = grade_all(fold);
    const Judge judge = fit_judge(fold, grades);
    for (size_t i = 0; i < size; ++i) {
      const Sample& sample = data_.samples[i];
      if (!is_held_out(sample, fold) || !sample.is_real()) continue;
      held_out_.scores[i] = judge.log_odds(sample.evidence.values());
      held_out_.truths[i] = sample.is_labelled ? static_cast<double>(sample.is_true) : grades[i];
    }
  });
  for (size_t scale = 0; scale < scales_.size(); ++scale) scales_.at(scale) = fit_scale(scale);
  for (size_t i = 0; i < size; ++i) {
    held_out_.scores[i] = scales_.at(Judge::scale_of(data_.samples[i].evidence))(held_out_.scores[i]);
    const double probability = Judge::with_floors(data_.samples[i].evidence, logistic(held_out_.scores[i]));
    held_out_.scores[i] = std::log(probability / (1 - probability));
  }
  return held_out_;
}

Judge JudgeTrainer::fit() const {
  Judge judge = fit_judge(kNoFold, grade_all(kNoFold));
  judge.scales = scales_;
  return judge;
}

}  // namespace dejabug
