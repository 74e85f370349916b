#include "judge_measures.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/measures.h"
#include "judge/plain_copy.h"
#include "risk/boosted_trees.h"

namespace dejabug {
namespace {

bool is_of_check(const Sample& sample) {
  return !sample.is_of_audit();
}

// By commit, the real candidates of checks, the highest first.
std::map<uint32_t, std::vector<size_t>> by_commit(const JudgeData& data, const std::vector<double>& scores) {
  std::map<uint32_t, std::vector<size_t>> commits;
  for (size_t i = 0; i < data.samples.size(); ++i) {
    if (data.samples[i].is_real() && !data.samples[i].is_of_audit())
      commits[data.samples[i].commit].push_back(i);
  }
  for (auto& [commit, samples] : commits)
    std::ranges::stable_sort(samples, std::greater(), [&](size_t i) { return scores[i]; });
  return commits;
}

// For each commit with a bug that was fixed twice, the probability with which one of its first three leads
// names the second place; else 0.
std::vector<double> leads_to_repeats(const JudgeData& data, const Assessment& assessment) {
  constexpr size_t kShown = 3;
  constexpr double kLeastTruth = 0.4;
  std::vector<double> probabilities;
  for (const auto& [commit, samples] : by_commit(data, assessment.scores)) {
    std::set<uint64_t> repeats;
    for (const size_t i : samples) {
      if (data.samples[i].is_repeated() && assessment.truths[i] >= kLeastTruth)
        repeats.insert(data.samples[i].target);
    }
    if (repeats.empty()) continue;
    std::set<uint64_t> passed;
    const auto lead = std::ranges::find_if(samples, [&](size_t i) {
      passed.insert(data.samples[i].target);
      return repeats.contains(data.samples[i].target);
    });
    probabilities.push_back(passed.size() <= kShown ? logistic(assessment.scores[*lead]) : 0);
  }
  return probabilities;
}

std::string describe_truth(const JudgeData& data, const Assessment& assessment,
                           const std::vector<size_t>& samples) {
  double truth = 0;
  for (const size_t i : samples) truth += assessment.truths[i];
  return fmt::format("{:.2f} true of {} ({} labelled)", ratio(truth, static_cast<double>(samples.size())),
                     samples.size(),
                     std::ranges::count_if(samples, [&](size_t i) { return data.samples[i].is_labelled; }));
}

size_t commits_in(const JudgeData& data, double share, size_t most) {
  return std::min(static_cast<size_t>(share * static_cast<double>(data.checked_commits)), most);
}

}  // namespace

std::vector<size_t> best_of_each(const JudgeData& data, const std::vector<double>& scores,
                                 const std::function<bool(const Sample&)>& admits) {
  std::map<std::pair<uint32_t, uint64_t>, size_t> by_group;
  for (size_t i = 0; i < data.samples.size(); ++i) {
    const Sample& sample = data.samples[i];
    if (!sample.is_real() || !admits(sample)) continue;
    size_t& best =
        by_group.try_emplace({sample.commit, sample.is_of_audit() ? sample.target : 0}, i).first->second;
    if (scores[i] > scores[best]) best = i;
  }
  std::vector<size_t> best;
  best.reserve(by_group.size());
  for (const auto& [group, i] : by_group) best.push_back(i);
  std::ranges::stable_sort(best, std::greater(), [&](size_t i) { return scores[i]; });
  return best;
}

double threshold_for(const JudgeData& data, const Assessment& assessment, double share) {
  const std::vector<size_t> best = best_of_each(data, assessment.scores, is_of_check);
  return logistic(assessment.scores[best.at(commits_in(data, share, best.size() - 1))]);
}

std::string describe_ranking(const JudgeData& data, const Assessment& assessment) {
  const std::vector<double> repeats = leads_to_repeats(data, assessment);
  std::string text = fmt::format("of {} repeats, shown", repeats.size());
  for (const double share : {0.05, 0.15}) {
    const double threshold = threshold_for(data, assessment, share);
    const auto shown = std::ranges::count_if(repeats, [&](double one) { return one >= threshold; });
    text += fmt::format(" {:.3f} at {}% of commits;",
                        ratio(static_cast<double>(shown), static_cast<double>(repeats.size())), 100 * share);
  }
  std::vector<size_t> best = best_of_each(data, assessment.scores, is_of_check);
  best.resize(commits_in(data, 0.01, best.size()));
  return fmt::format("{} at 1%, {}", text, describe_truth(data, assessment, best));
}

std::vector<std::string> describe_calibration(const JudgeData& data, const Assessment& assessment) {
  const std::vector<size_t> best = best_of_each(data, assessment.scores, is_of_check);
  const std::vector<size_t> audited = best_of_each(data, assessment.scores, &Sample::is_of_audit);
  const auto describe = [&](const std::string& band, const auto& is_inside) {
    const auto describe_part = [&](std::vector<size_t> samples) {
      std::erase_if(samples, std::not_fn(is_inside));
      return describe_truth(data, assessment, samples);
    };
    return fmt::format("{}: in checks {}; in audits {}", band, describe_part(best), describe_part(audited));
  };
  std::vector<std::string> lines;
  for (const auto& band :
       {std::pair(0.05, 0.1), {0.1, 0.2}, {0.2, 0.3}, {0.3, 0.4}, {0.4, 0.5}, {0.5, 1.0}}) {
    lines.push_back(describe(fmt::format("best from {} to {}", band.first, band.second), [&](size_t i) {
      return logistic(assessment.scores[i]) >= band.first && logistic(assessment.scores[i]) < band.second;
    }));
  }
  lines.push_back(describe("plain copies", [&](size_t i) {
    return is_plain_copy(data.samples[i].evidence, logistic(assessment.scores[i]));
  }));
  return lines;
}

}  // namespace dejabug
