#include "detect/missed_copy.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "history/lineage.h"
#include "match/matcher.h"
#include "patch/suggestion.h"

namespace dejabug {
namespace {

constexpr uint32_t kMinAgreement = 6;
constexpr uint32_t kCloseAgreement = 13;
constexpr size_t kMaxCandidates = 24;
constexpr double kMinSimilarity = 0.6;
constexpr double kMinCase = 0.82;
// Code that stands in more places is an idiom, which is not edited everywhere at once.
constexpr size_t kMaxCopies = 20;

// The evidence that a copy needs the edit too.
struct Case {
  double similarity = 1;
  double evidence = HUGE_VAL;
  double tokens = 0;  // Of the edited function.
  bool same_file = true;
  double breadth = 0;

  // Small functions, and short runs of equal code, are alike by chance.
  double confidence() const {
    const bool is_exact = similarity >= 0.95 && evidence >= 32;
    return similarity + (0.1 * std::log2(std::clamp(evidence, 4.0, 64.0) / 32)) +
           (0.1 * std::log2(std::min(tokens, 100.0) / 64)) + (same_file ? 0.1 : 0) -
           (is_exact ? breadth / 2 : breadth);
  }
};

bool overlap(const PlacedFunction& a, const PlacedFunction& b) {
  return a.offset < b.offset + b->text.size() && b.offset < a.offset + a->text.size();
}

}  // namespace

CopyFinder::CopyFinder(const Knowledge& knowledge, VersionReader& versions, Sources& sources,
                       const Changeset& changeset, std::string base)
    : knowledge_(knowledge),
      history_(knowledge.index().history()),
      versions_(versions),
      changeset_(changeset),
      base_(std::move(base)),
      snapshot_(sources, base_, changeset.files),
      portability_(sources, changeset) {
  for (const FunctionChange& change : changeset.functions) {
    if (change.in_tests || !change.writes_code() || (change.before && !change.changes_behaviour())) continue;
    ++functions_;
    ++same_edits_[edit_hashes(change)];
  }
}

// A penalty that grows with the size of the change: edits in a large change usually belong to a feature or a
// clean-up, which the copies do not need.
double CopyFinder::breadth_around(const FunctionChange& change) const {
  const double same = same_edits_.at(edit_hashes(change));
  return (0.27 * std::log2(functions_ - same + 1)) + (0.1 * std::log2(same));
}

std::vector<uint32_t> CopyFinder::candidates(const FunctionChange& change, const std::vector<Edit>& edits,
                                             double least_similarity) const {
  const Sketch sketch = Sketch::of(*change.before);
  const auto may_hold = [&](const Sketch& other, const Edit& edit) {
    const std::span<const Statement> statements = change.before->statements;
    if (!edit.removed.empty()) {
      return std::ranges::all_of(statements.subspan(edit.removed.begin, edit.removed.size()),
                                 [&](const Statement& s) { return other.may_hold(s); });
    }
    return other.may_hold(statements[std::max(edit.removed.begin, 1U) - 1]) ||
           other.may_hold(statements[std::min<size_t>(edit.removed.begin, statements.size() - 1)]);
  };
  const auto least_agreement =
      static_cast<uint32_t>(kMinAgreement + (20 * (least_similarity - kMinSimilarity)));
  std::vector<std::tuple<uint32_t, uint64_t, uint32_t>> ranked;
  for (const uint32_t number : knowledge_.live_versions()) {
    const Version& version = history_.versions()[number];
    const uint32_t agreement = sketch.agreement(version.sketch);
    if (agreement < least_agreement ||
        (version.content == change.before->content && knowledge_.live_copies(number) < 2))
      continue;
    if (agreement >= kCloseAgreement ||
        std::ranges::any_of(edits, [&](const Edit& edit) { return may_hold(version.sketch, edit); })) {
      ranked.emplace_back(agreement, version.content, number);
    }
  }
  std::ranges::sort(ranked, std::greater());
  std::vector<uint32_t> numbers;
  for (size_t i = 0; i < std::min(ranked.size(), kMaxCandidates); ++i)
    numbers.push_back(std::get<2>(ranked[i]));
  return numbers;
}

// Where the version stands once the change is made. Copies that the change also edits are left out.
std::vector<Place> CopyFinder::places_of(uint32_t version) const {
  std::vector<Place> places;
  for (const uint32_t number : knowledge_.live_paths(version)) {
    const std::string path(history_.string(number));
    const std::string* changed = new_blob(changeset_, path);
    const FileKind kind = snapshot_.kinds().of_path(path);
    if ((changed != nullptr && changed->empty()) || (kind != FileKind::Product && kind != FileKind::Example))
      continue;
    const std::string object = changed != nullptr ? *changed : fmt::format("{}:{}", base_, path);
    for (const PlacedFunction& placed : versions_.instances(history_, version, object, path)) {
      if (!is_in_test_module(placed->name)) places.push_back(Place::whole(path, object, placed));
    }
  }
  for (const FunctionChange& change : changeset_.functions) {
    const bool same_code = change.before && change.after && !change.changes_behaviour() && !change.in_tests;
    if (same_code && change.before->content == history_.versions()[version].content) {
      places.push_back(Place::whole(change.path, *new_blob(changeset_, change.path), change.after));
    }
  }
  return places;
}

std::optional<Finding> CopyFinder::find(const FunctionChange& change) const {
  if (change.in_tests || change.parent != 0 || !change.changes_behaviour()) return std::nullopt;
  const Case best_case{.tokens = static_cast<double>(change.before->tokens.size()),
                       .breadth = breadth_around(change)};
  const std::vector<Edit> edits =
      best_case.confidence() >= kMinCase ? portability_.edits(change) : std::vector<Edit>();
  if (edits.empty()) return std::nullopt;
  const EditedFunction source = {*change.before, *change.after, edits};
  Finding finding{.kind = Finding::MissedCopy,
                  .place = Place::whole(change.path, "", change.after),
                  .before = change.before};
  const auto past_of = [&](uint32_t version, std::string_view path) {
    return lineage(knowledge_.base(), version, history_.find_string(path));
  };
  const double least_similarity =
      std::clamp(1 + kMinCase - best_case.confidence() + (best_case.breadth / 2), kMinSimilarity, 0.95);
  for (const uint32_t version : candidates(change, edits, least_similarity)) {
    const FunctionPointer code = versions_.code(knowledge_.base(), version);
    Case for_copy = best_case;
    for_copy.similarity = code ? token_similarity(*change.before, *code) : 0;
    if (for_copy.similarity < least_similarity) continue;
    const Match match = match_edits(source, *code, Tolerance::Tokens);
    for_copy.evidence = match.evidence;
    if (!match.on_old_side() || match.new_share > 0 || for_copy.confidence() < kMinCase) continue;
    for (Place& place : places_of(version)) {
      for_copy.same_file = place.path == change.path;
      if (for_copy.confidence() < kMinCase ||
          (for_copy.same_file ? overlap(place.function, change.after)
                              : portability_.needs_own_file(change, edits))) {
        continue;
      }
      const Match here = match_edits(source, *place.function, Tolerance::Tokens);
      if (!here.on_old_side() ||
          kept_apart(knowledge_.base(),
                     past_of(history_.find_version(change.before->content), change.old_path),
                     past_of(version, place.path), edit_hashes(change))) {
        continue;
      }
      if (finding.copies.empty()) finding.place.narrow_to(edits[here.sites.front().edit].added);
      place.narrow_to(shown_statements(here.sites.front(), *place.function));
      place.suggestion = carry_over(source, here, *place.function);
      finding.confidence = std::max(finding.confidence, std::min(for_copy.confidence() / 1.3, 1.0));
      finding.copies.push_back(std::move(place));
    }
  }
  if (finding.copies.empty() || finding.copies.size() > kMaxCopies) return std::nullopt;
  return finding;
}

}  // namespace dejabug
