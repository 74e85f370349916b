#include "detect/missed_copy.h"

#include <algorithm>

#include "detect/shortlist.h"
#include "history/lineage.h"

namespace dejabug {
namespace {

// How many functions are read at a time: for a whole change, and at most and at least for each edited one.
constexpr size_t kReadsOfChange = 80;
constexpr size_t kMostReads = 20;
constexpr size_t kLeastReads = 3;
constexpr size_t kSpotsOfTarget = 3;
// Where a change makes the same tweaks in many functions, the first few stand for the rest.
constexpr size_t kSourcesOfTweak = 3;

bool is_among_first_sources(const ChangeFacts& facts, const FunctionChange& change) {
  return std::ranges::any_of(facts.edited.at(&change)->tweaks, [&](const Tweak& tweak) {
    const std::span<const FunctionChange* const> sources = facts.tweaked.at(tweak.pattern);
    return std::ranges::count(sources.first(std::min(sources.size(), kSourcesOfTweak)), &change) > 0;
  });
}

void compare_places(std::span<Candidate> candidates) {
  absl::flat_hash_map<uint32_t, std::vector<float>> contexts;  // By tweak.
  for (const Candidate& one : candidates) {
    if (!one.target->is_hidden && one.evidence[Clue::kFit] >= static_cast<float>(Fit::Phrase))
      contexts[one.tweak_number].push_back(one.evidence[Clue::kContext]);
  }
  for (auto& [tweak, values] : contexts) std::ranges::sort(values);
  for (Candidate& one : candidates) {
    const std::vector<float>& values = contexts[one.tweak_number];
    const bool is_listed =
        !one.target->is_hidden && one.evidence[Clue::kFit] >= static_cast<float>(Fit::Phrase);
    one.evidence.set(Clue::kPlaces, values.size() - (is_listed ? 1 : 0));
    one.evidence.set(Clue::kBetterPlaces,
                     values.end() - std::ranges::upper_bound(values, one.evidence[Clue::kContext]));
  }
}

}  // namespace

void CopyFinder::add_candidates(const std::shared_ptr<const Precedent>& precedent, Target target,
                                std::vector<Candidate>& found) const {
  const PastFix& source = *precedent->code;
  const std::vector<Range> written = target.change != nullptr && !target.is_hidden
                                         ? written_statements(*target.change)
                                         : std::vector<Range>();
  const std::vector<Spot> spots =
      find_spots(*source.before, *source.after, source.tweaks, *target.code, [&](Range place) {
        return std::ranges::none_of(written, [&](Range range) { return touches(place, range); });
      });
  std::vector<Spot> chosen(spots.begin(),
                           spots.begin() + static_cast<ptrdiff_t>(std::min(spots.size(), kSpotsOfTarget)));
  if (target.is_hidden) {
    std::erase_if(chosen, [&](const Spot& spot) {
      return std::ranges::none_of(scene_.facts.edited.at(target.change)->tweaks, [&](const Tweak& made) {
        return made.identity == source.tweaks[spot.tweak].identity &&
               touches(widened(*target.code, made.removed, 1), spot.site.statements);
      });
    });
  }
  if (chosen.empty()) return;
  target.past =
      lineage(scene_.knowledge.base(), target.version,
              scene_.history.find_string(target.change != nullptr ? target.change->old_path : target.path));
  std::ranges::move(
      candidates_at(scene_, precedent, std::make_shared<Target>(std::move(target)), spots, chosen),
      std::back_inserter(found));
}

bool CopyFinder::examine(const std::shared_ptr<const Precedent>& precedent, uint32_t version,
                         std::vector<Candidate>& found) const {
  const History& history = scene_.history;
  const auto is_likely_vendored = [&](const std::string& path) {
    return scene_.knowledge.index().kinds().of_path(path) == FileKind::LikelyVendored;
  };
  bool has_read = false;
  for (const uint32_t number : scene_.knowledge.live_paths(version)) {
    const std::string path(history.string(number));
    // A bundle or a vendored copy gets its edits from its own source.
    if (is_likely_vendored(path) && !is_likely_vendored(precedent->code->path)) continue;
    const FunctionChange* change = scene_.facts.change_of(history.versions()[version].content, path);
    // A file may hold one version twice, and the change edit just one of them.
    if (change == nullptr || scene_.knowledge.copies_in(version, number) >
                                 scene_.facts.count_changes(history.versions()[version].content, path)) {
      has_read = true;
      if (FunctionPointer code = versions_.code_in(history, version, base_, path))
        add_candidates(precedent, {std::move(code), path, version}, found);
    }
    if (change == nullptr || change == precedent->reviewed || !change->after) continue;
    add_candidates(precedent, {change->after.function, change->path, version, change}, found);
    if (targets_ == Targets::AlsoHidden && change->changes_behaviour())
      add_candidates(precedent, {change->before.function, change->path, version, change, {}, {}, true},
                     found);
  }
  return has_read;
}

std::vector<Candidate> CopyFinder::find(const FunctionChange& change, const WantsMore& wants_more) const {
  const ChangeFacts& facts = scene_.facts;
  if (!facts.edited.contains(&change) || !is_among_first_sources(facts, change)) return {};
  const uint32_t own_version = scene_.history.find_version(change.before->content);
  const auto precedent = std::make_shared<const Precedent>(Precedent{
      .code = facts.edited.at(&change),
      .reviewed = &change,

      .past = lineage(scene_.knowledge.base(), own_version, scene_.history.find_string(change.old_path))});
  std::vector<Candidate> found;
  add_candidates(precedent, {change.after.function, change.path, own_version, &change}, found);
  const size_t quota = std::clamp(kReadsOfChange / facts.edited.size(), kLeastReads, kMostReads);
  const std::vector<uint32_t> versions =
      shortlist(scene_, *precedent->code, quota > kLeastReads ? Reach::AlsoClones : Reach::Holders);
  size_t batch_start = found.size();
  // Functions that the change edits need no reading, but they are not free either.
  size_t effort = 0;
  constexpr size_t kEffortOfRead = 4;
  for (const uint32_t version : versions) {
    effort += examine(precedent, version, found) ? kEffortOfRead : 1;
    if (effort < quota * kEffortOfRead) continue;
    compare_places(found);
    if (!wants_more(std::span(found).subspan(batch_start))) break;
    batch_start = found.size();
    effort = 0;
  }
  compare_places(found);
  return found;
}

}  // namespace dejabug
