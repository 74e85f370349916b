#include "detect/known_bug.h"

#include <algorithm>

#include "history/lineage.h"

namespace dejabug {
namespace {

constexpr size_t kClosestFixes = 4;
constexpr size_t kSpotsOfFix = 2;
// Every function is tried against many fixes, and nearly all share some short statement with it.
constexpr double kLeastContext = 14;
// An audit does so for the whole tree. This spares it two thirds of the candidates, and 3% of the likely
// ones.
constexpr double kLeastContextInAudit = 30;

// Whether the change brings the spot in, and did not keep it or move it here.
bool is_introduced(const ChangeFacts& facts, const PastFix& fix, const Spot& spot,
                   const FunctionChange& change) {
  const Tweak& tweak = fix.tweaks[spot.tweak];
  const Function& code = *change.after;
  if (change.before) {
    const auto count_spots = [&](const Function& function) {
      return std::ranges::count_if(
          find_spots(*fix.before, *fix.after, {&tweak, 1}, function, [](Range) { return true; }),
          [&](const Spot& other) { return other.site.evidence >= spot.site.evidence / 3; });
    };
    if (count_spots(*change.before) >= count_spots(code)) return false;
  }
  if (tweak.new_lead != kNone && change.before) {
    const Statement& of_fix = fix.after->statements[tweak.new_lead];
    if (count_of(*change.before, of_fix) > count_of(code, of_fix) ||
        of_fix.key == code.statements[spot.matched].key)
      return true;
  }
  return facts.balance_of(code.statements[spot.matched]) > 0 ||
         (change.before && count_of(*change.before, code.statements[spot.matched]) >=
                               count_of(code, code.statements[spot.matched]));
}

}  // namespace

std::vector<RankedFix> nearest_fixes(const Knowledge& knowledge, const Function& function,
                                     std::span<const Range> statements, Retriever& retriever) {
  const Index& index = knowledge.index();
  std::vector<RankedFix> proposed;
  for (const Retrieved& found : retriever.closest(query_for_fixes(knowledge, function, statements))) {
    const FixEntry& entry = index.entries()[found.entry];
    if (proposed.size() < kClosestFixes || found.by_phrase ||
        found.site_hits >= needed_site_hits(entry.site_terms))
      proposed.push_back({index.past_fix(found.entry), &index.history().changes()[entry.change],
                          index.verdict(entry.commit)});
  }
  return proposed;
}

std::vector<RankedFix> rank_closest(const Function& function, std::span<const RankedFix> proposed,
                                    Ranker& ranker) {
  proposed = proposed.first(std::min(proposed.size(), kClosestFixes));
  std::vector<RankedFix> ranked(proposed.begin(), proposed.end());
  std::vector<const Function*> sides;
  for (const RankedFix& one : ranked) sides.insert(sides.end(), {&*one.fix->before, &*one.fix->after});
  const std::vector<double> similarities = ranker.similarities(function, sides);
  for (size_t i = 0; i < ranked.size(); ++i) {
    ranked[i].buggy_similarity = similarities[2 * i];
    ranked[i].fixed_similarity = similarities[(2 * i) + 1];
  }
  std::ranges::stable_sort(ranked, std::greater(), &RankedFix::buggy_similarity);
  return ranked;
}

std::vector<Candidate> find_known_bugs(const Scene& scene, Target target,
                                       std::span<const RankedFix> proposed) {
  const FunctionChange* change = target.change;
  const FunctionPointer code = target.code;
  const std::vector<Range> written =
      change != nullptr ? written_statements(*change) : std::vector{code->all_statements()};
  const auto is_written = [&](Range place) {
    return std::ranges::any_of(written, [&](Range range) { return touches(place, range); });
  };
  const auto shared = std::make_shared<Target>(std::move(target));
  std::vector<Candidate> found;
  for (const RankedFix& one : proposed) {
    const PastFix& fix = *one.fix;
    const std::vector<Spot> spots = find_spots(*fix.before, *fix.after, fix.tweaks, *code, is_written);
    std::vector<Spot> chosen;
    for (const Spot& spot : spots) {
      const bool is_firm = spot.fit >= Fit::Phrase || spot.site.adjacent == 2;
      const bool says_enough =
          spot.site.evidence >= (change == nullptr ? kLeastContextInAudit : kLeastContext) ||
          fix.before->short_name() == code->short_name();
      if (chosen.size() < kSpotsOfFix && is_firm && says_enough &&
          (change == nullptr || is_introduced(scene.facts, fix, spot, *change)))
        chosen.push_back(spot);
    }
    if (chosen.empty()) continue;
    if (found.empty())
      shared->past = lineage(scene.knowledge.base(), shared->version,
                             scene.history.find_string(change != nullptr ? change->old_path : shared->path));
    const auto precedent =
        std::make_shared<Precedent>(Precedent{.code = one.fix, .fix = one.change, .verdict = one.verdict});
    if (one.change != nullptr)
      precedent->past = lineage(scene.knowledge.known(), one.change->before, one.change->old_path,
                                scene.history.commits()[one.change->commit].generation);
    std::ranges::move(candidates_at(scene, precedent, shared, spots, chosen), std::back_inserter(found));
  }
  return found;
}

std::vector<Candidate> find_known_bugs(const Scene& scene, const FunctionChange& change,
                                       std::span<const RankedFix> proposed) {
  const uint32_t version = change.before ? scene.history.find_version(change.before->content) : kNone;
  return find_known_bugs(scene, Target{change.after.function, change.path, version, &change}, proposed);
}

}  // namespace dejabug
