// Trains the risk model on the repositories given as arguments, and prints it. Standard error gets the
// figures of a validation in which each repository is scored by a model that never saw it.

#include <algorithm>
#include <cmath>
#include <map>

#include "app/check.h"
#include "app/hindsight.h"
#include "base/progress.h"
#include "boosting.h"
#include "risk/model.h"

namespace dejabug {
namespace {

constexpr uint32_t kFolds = 4;
constexpr double kNoteShare = 0.02;
// Each repository weighs as much as so many functions, whatever its size.
constexpr float kRepositoryWeight = 10'000;

struct Example {
  Features features;
  float label;
  float weight;
  uint32_t repository;
  uint32_t commit;
};

int direction_of(size_t feature) {
  switch (feature) {
    case kKeepsBehaviour:
    case kCopiedShare:
    case kRepeatedShare:
    case kOutsideProduct:
    case kCommitFunctions:
      return -1;
    case kRemovedStatements:
    case kIsNew:
    case kDaysSinceChange:
    case kFileChanges:
    case kCommitStatements:
    case kCommitTouchesTests:
    case kStatements:
    case kBugMargin:
      return 0;
    default:
      return 1;
  }
}

// On the features before `end`.
RiskModel fit_risk(std::span<const Example> examples, Feature end) {
  constexpr double kBaseRate = 0.05;
  const double start = std::log(kBaseRate / (1 - kBaseRate));
  TrainingSet set;
  for (const Example& example : examples)
    set.add(std::span(example.features).first(end), example.label, example.weight, start);
  Boosting settings{.trees = 150, .depth = 3, .rate = 0.08, .least_weight = 50, .feature_share = 0.6};
  for (size_t feature = 0; feature < end; ++feature) settings.directions.push_back(direction_of(feature));
  return {{boost(set, settings).trees, start}};
}

void collect(const std::string& folder, uint32_t repository, std::vector<Example>& examples) {
  Project project(folder);
  const std::unique_ptr<Index> index = project.open_sound_index();
  const Hindsight hindsight(*index);
  const size_t first = examples.size();
  replay(project.sources, *index, {.settings = project.settings}, [&](const Replayed& replayed) {
    for (size_t i = 0; i < replayed.features.size() && hindsight.is_settled(replayed.commit); ++i) {
      const bool buggy = hindsight.proved_buggy(replayed.commit, replayed.report.functions[i]);
      examples.push_back({replayed.features[i], buggy ? 1.0F : 0.0F, 1, repository, replayed.commit});
    }
  });
  for (Example& example : std::span(examples).subspan(first))
    example.weight = kRepositoryWeight / static_cast<float>(examples.size() - first);
}

std::vector<double> held_out_probabilities(const std::vector<Example>& examples, Feature end) {
  std::vector<double> probabilities(examples.size());
  for (uint32_t fold = 0; fold < kFolds; ++fold) {
    std::vector<Example> training;
    std::ranges::copy_if(examples, std::back_inserter(training),
                         [&](const Example& e) { return e.repository % kFolds != fold; });
    const RiskModel model = fit_risk(training, end);
    for (size_t i = 0; i < examples.size(); ++i) {
      if (examples[i].repository % kFolds == fold) probabilities[i] = model.probability(examples[i].features);
    }
  }
  return probabilities;
}

void report_ranking(std::string_view name, const std::vector<Example>& examples,
                    const std::vector<double>& scores) {
  std::map<uint32_t, std::vector<Scored>> by_repository;
  for (size_t i = 0; i < examples.size(); ++i) {
    if (examples[i].features[kOutsideProduct] == 0)
      by_repository[examples[i].repository].push_back({scores[i], examples[i].label > 0});
  }
  double auc = 0;
  double precision = 0;
  for (const auto& [repository, scored] : by_repository) {
    const Ranking ranking(scored);
    auc += ranking.auc() / static_cast<double>(by_repository.size());
    precision += ranking.average_precision() / static_cast<double>(by_repository.size());
  }
  notice(fmt::format("{}: mean AUC {:.3f}, average precision {:.3f}", name, auc, precision));
}

void report_calibration(const std::vector<Example>& examples, const std::vector<double>& probabilities) {
  for (const auto& [low, high] :
       {std::pair(0.0, 0.02), {0.02, 0.05}, {0.05, 0.1}, {0.1, 0.2}, {0.2, 0.4}, {0.4, 1.0}}) {
    double weight = 0;
    double predicted = 0;
    double observed = 0;
    for (size_t i = 0; i < examples.size(); ++i) {
      if (probabilities[i] < low || probabilities[i] >= high) continue;
      weight += examples[i].weight;
      predicted += examples[i].weight * probabilities[i];
      observed += examples[i].weight * examples[i].label;
    }
    notice(fmt::format("risk {} to {}: predicted {:.3f}, observed {:.3f}", low, high,
                       ratio(predicted, weight), ratio(observed, weight)));
  }
}

double top_threshold(const std::vector<Example>& examples, const RiskModel& model) {
  std::vector<std::pair<double, float>> ranked;
  double remaining = 0;
  for (const Example& example : examples) {
    ranked.emplace_back(model.probability(example.features), example.weight);
    remaining += kNoteShare * example.weight;
  }
  std::ranges::sort(ranked, std::greater());
  return std::ranges::find_if(ranked, [&](const auto& entry) { return (remaining -= entry.second) <= 0; })
      ->first;
}

// A logistic fit by gradient descent; with two parameters it converges quickly.
void fit_commits(const std::vector<Example>& examples, const std::vector<double>& probabilities,
                 RiskModel& model) {
  std::map<std::pair<uint32_t, uint32_t>, Scored> commits;
  for (size_t i = 0; i < examples.size(); ++i) {
    Scored& commit = commits[{examples[i].repository, examples[i].commit}];
    commit = {commit.score + probabilities[i], commit.positive || examples[i].label > 0};
  }
  constexpr int kSteps = 1000;
  const double rate = 1.5 / static_cast<double>(commits.size());
  for (int step = 0; step < kSteps; ++step) {
    const RiskModel line{.commit_slope = model.commit_slope, .commit_bias = model.commit_bias};
    for (const auto& [key, commit] : commits) {
      const double error = line.commit_probability(commit.score) - (commit.positive ? 1 : 0);
      model.commit_slope -= rate * error * std::log(commit.score);
      model.commit_bias -= rate * error;
    }
  }
}

void train(std::span<char*> folders) {
  if (folders.size() < kFolds)
    throw Error("usage: train-risk REPOSITORY... > models/risk.json, with at least {} repositories", kFolds);
  std::vector<Example> examples;
  for (uint32_t repository = 0; repository < folders.size(); ++repository) {
    collect(folders[repository], repository, examples);
  }
  notice(fmt::format("{} changed functions, {} later fixed", examples.size(),
                     std::ranges::count(examples, 1.0F, &Example::label)));
  std::vector<double> sizes;
  sizes.reserve(examples.size());
  for (const Example& example : examples) sizes.push_back(example.features[kAddedStatements]);
  const std::vector<double> held_out = held_out_probabilities(examples, kFeatureCount);
  report_ranking("added statements", examples, sizes);
  report_ranking("without kernel features", examples, held_out_probabilities(examples, kFirstKernelFeature));
  report_ranking("all features", examples, held_out);
  report_calibration(examples, held_out);

  RiskModel model = fit_risk(examples, kFeatureCount);
  model.note_threshold = top_threshold(examples, model);
  fit_commits(examples, held_out, model);
  fmt::print("{}", model.serialize());
}

}  // namespace
}  // namespace dejabug

int main(int argc, char** argv) {
  try {
    dejabug::train({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    dejabug::notice(error.what());
    return 2;
  }
}
