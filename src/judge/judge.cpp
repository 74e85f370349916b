#include "judge/judge.h"

#include <absl/strings/numbers.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "judge/plain_copy.h"
#include "judge/reasons.h"

namespace dejabug {

std::string_view judge_model_file();

namespace {

constexpr std::string_view kFormatLine = "dejabug-judge 1";
constexpr size_t kHeaderLines = 5;
constexpr size_t kMostReasons = 3;

float number_in(std::string_view text) {
  float number = 0;
  if (!absl::SimpleAtof({text.data(), text.size()}, &number))
    throw Error("the judge's model has '{}' for a number", text);
  return number;
}

}  // namespace

const Judge& Judge::shipped() {
  static const Judge judge = parse(judge_model_file());
  return judge;
}

// Not JSON, which would take longer to read than the rest of a check.
Judge Judge::parse(std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(text);
  if (lines.size() < kHeaderLines || lines[0] != kFormatLine) throw Error("this is no model of the judge");
  Judge judge{{.bias = number_in(words_of(lines[2]).back())}, {}, number_in(words_of(lines[1]).back())};
  const std::vector<std::string_view> numbers = words_of(lines[3]);
  for (size_t at = 1; Scale & scale : judge.scales)
    scale = {number_in(numbers.at(at++)), number_in(numbers.at(at++))};
  const std::vector<std::string_view> names = words_of(lines[4]);
  std::vector<uint32_t> clues;
  for (const std::string_view name : std::span(names).subspan(1)) {
    clues.push_back(std::ranges::find(kClues, name, &Clue::name) - kClues.begin());
    if (clues.back() == kClues.size())
      throw Error("the judge's model needs the clue {}; run train-judge again", name);
  }
  for (const std::string_view line : std::span(lines).subspan(kHeaderLines)) {
    std::vector<Node>& nodes = judge.trees.emplace_back();
    for (const std::string_view node : words_of(line)) {
      const std::vector<std::string_view> fields = split(node, ',');
      nodes.push_back({.value = number_in(fields.at(0))});
      if (fields.size() == 1) continue;
      nodes.back().feature = clues.at(static_cast<size_t>(number_in(fields.at(1))));
      nodes.back().threshold = number_in(fields.at(2));
      nodes.back().below = static_cast<uint32_t>(number_in(fields.at(3)));
    }
  }
  return judge;
}

std::string Judge::serialize() const {
  std::string text =
      fmt::format("{}\nlead_threshold {:.4f}\nbias {:.4f}\nscales", kFormatLine, lead_threshold, bias);
  for (const Scale& scale : scales) text += fmt::format(" {:.4f} {:.4f}", scale.slope, scale.offset);
  text += "\nclues";
  for (const Clue& clue : kClues) text += fmt::format(" {}", clue.name);
  for (const std::vector<Node>& tree : trees) {
    for (const Node& node : tree) {
      text += fmt::format("{}{:.4f}", &node == tree.data() ? '\n' : ' ', node.value);
      if (node.below != 0) text += fmt::format(",{},{},{}", node.feature, node.threshold, node.below);
    }
  }
  return text + "\n";
}

double Judge::of_trees(const Evidence& evidence) const {
  return logistic(scales.at(scale_of(evidence))(log_odds(evidence.values())));
}

double Judge::with_floors(const Evidence& evidence, double of_trees) {
  if (is_plain_copy(evidence, of_trees)) return std::max(of_trees, 0.5);
  // A function that was fixed several times is nearest to the old side of one of them.
  if (repeats_old_code(evidence)) return std::max(of_trees, 0.1 + (0.03 * evidence[Clue::kSimilarity]));
  return of_trees;
}

double Judge::probability(const Evidence& evidence) const {
  return with_floors(evidence, of_trees(evidence));
}

double Judge::weigh(std::span<Candidate> candidates) const {
  double highest = 0;
  for (Candidate& candidate : candidates) {
    candidate.probability = probability(candidate.evidence);
    highest = std::max(highest, candidate.probability);
  }
  return highest;
}

std::vector<std::pair<Clue::Id, double>> Judge::weightiest(const Evidence& evidence) const {
  std::vector<std::pair<Clue::Id, double>> clues;
  for (size_t clue = 0; const double effect : effects(evidence.values())) {
    if (effect != 0)
      clues.emplace_back(static_cast<Clue::Id>(clue), effect * scales.at(scale_of(evidence)).slope);
    ++clue;
  }
  std::ranges::stable_sort(clues, std::greater(), [](const auto& clue) { return std::abs(clue.second); });
  return clues;
}

std::vector<std::string> Judge::doubts(const Evidence& evidence) const {
  std::vector<std::string> found;
  for (const auto& [clue, effect] : weightiest(evidence)) {
    std::string doubt = effect < 0 ? doubt_from(clue, evidence) : "";
    if (found.size() < kMostReasons && !doubt.empty() && std::ranges::find(found, doubt) == found.end())
      found.push_back(std::move(doubt));
  }
  return found;
}

std::vector<std::string> Judge::reasons(const Evidence& evidence) const {
  std::vector<std::string> found;
  if (is_plain_copy(evidence, of_trees(evidence)))
    found.emplace_back("it is a copy that has had no edit of its own");
  for (const uint32_t clue : strongest(evidence.values())) {
    std::string reason = reason_from(static_cast<Clue::Id>(clue), evidence);
    if (found.size() < kMostReasons && !reason.empty() && std::ranges::find(found, reason) == found.end())
      found.push_back(std::move(reason));
  }
  return found;
}

}  // namespace dejabug
