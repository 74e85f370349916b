#include "detect/shortlist.h"

#include <algorithm>
#include <cmath>

namespace dejabug {
namespace {

// A statement that more functions hold finds none of them by itself.
constexpr size_t kMaxHolders = 400;
constexpr uint32_t kContextReach = 3;
constexpr uint32_t kCloneAgreement = 12;
constexpr uint32_t kSiblingAgreement = 4;

using Scores = absl::flat_hash_map<uint32_t, double>;

// About 1 for code that stands in two places, and 0.2 for a thousand.
double rarity_of(Usage::Versions holders) {
  return 2 / std::log2(static_cast<double>(std::max<size_t>(holders.size(), 2) + 2));
}

void credit(Scores& scores, Usage::Versions holders, double weight) {
  if (holders.size() <= kMaxHolders) {
    for (const uint32_t version : holders) scores[version] += weight * rarity_of(holders);
  }
}

void credit_known(Scores& scores, Usage::Versions holders, double amount) {
  for (auto& [version, score] : scores) {
    if (std::ranges::binary_search(holders, version)) score += amount;
  }
}

Scores scores_for(const Usage& usage, const PastFix& source, const Tweak& tweak) {
  const Function& before = *source.before;
  Scores scores;
  const auto anchors = anchors_of(before, tweak);
  const double share = tweak.kind == Tweak::Inserted ? 0.6 : 1;
  for (const uint32_t anchor : anchors) {
    credit(scores, usage.of(before.statements[anchor]), 3 * share);
    credit(scores, usage.of_names(essential_tokens(before, {anchor, anchor + 1})), share);
  }
  if (tweak.kind == Tweak::Changed) credit(scores, usage.of_names(tweak.phrase), 1);
  if (tweak.callee != nullptr) credit(scores, usage.of(*tweak.callee), 0.5);
  const Range around = widened(before, tweak.removed, kContextReach);
  for (uint32_t index = around.begin; index < std::min(around.end, around.begin + (4 * kContextReach));
       ++index) {
    if (before.statements[index].is_distinctive() && std::ranges::find(anchors, index) == anchors.end())
      credit(scores, usage.of(before.statements[index]), 0.7);
  }
  for (const uint32_t anchor : anchors) {
    const Usage::Versions holders = usage.of(before.statements[anchor]);
    if (holders.size() > kMaxHolders) credit_known(scores, holders, 3 * share * rarity_of(holders));
  }
  if (tweak.new_lead != kNone && source.after->statements[tweak.new_lead].is_distinctive())
    credit_known(scores, usage.of(source.after->statements[tweak.new_lead]), -0.7);
  return scores;
}

}  // namespace

std::vector<uint32_t> shortlist(const Scene& scene, const PastFix& source, Reach reach) {
  Scores scores;
  for (const Tweak& tweak : source.tweaks) {
    for (const auto& [version, score] : scores_for(scene.usage, source, tweak))
      scores[version] = std::max(scores[version], score);
  }
  const std::span<const Version> versions = scene.history.versions();
  const Sketch sketch = Sketch::of(*source.before);
  const uint32_t name = scene.history.find_string(source.before->short_name());
  for (const uint32_t number :
       reach == Reach::AlsoClones ? scene.knowledge.live_versions() : Usage::Versions()) {
    if (sketch.agreement(versions[number].sketch) >=
        (versions[number].name == name ? kSiblingAgreement : kCloneAgreement))
      scores.try_emplace(number, 0);
  }
  std::vector<std::tuple<double, uint64_t, uint32_t>> ranked;
  ranked.reserve(scores.size());
  for (const auto& [number, score] : scores) {
    const Version& version = versions[number];
    const double kinship =
        (2.0 * sketch.agreement(version.sketch) / Sketch::kHashes) + (version.name == name ? 0.5 : 0);
    ranked.emplace_back(score + kinship, version.content, number);
  }
  std::ranges::sort(ranked, std::greater());
  std::vector<uint32_t> numbers;
  numbers.reserve(ranked.size());
  for (const auto& [score, content, number] : ranked) numbers.push_back(number);
  return numbers;
}

}  // namespace dejabug
