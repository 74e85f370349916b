#include "review/missed_copy.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "base/text.h"
#include "clones/lcs.h"
#include "review/lineage.h"
#include "review/matcher.h"
#include "review/suggestion.h"

namespace dejabug {
namespace {

constexpr uint32_t kMinAgreement = 8;
constexpr size_t kMaxCandidates = 12;
constexpr double kMinSimilarity = 0.65;
constexpr double kMinEvidence = 25;
// Code that stands in more places is an idiom, which is not edited everywhere at once.
constexpr size_t kMaxCopies = 8;

double token_similarity(const Function& a, const Function& b) {
  const auto keys = [](const Function& function) {
    std::vector<uint32_t> hashes;
    for (const Token& token : function.tokens) {
      if (!token.filler) hashes.push_back(token.key());
    }
    return hashes;
  };
  const std::vector<uint32_t> ours = keys(a);
  const std::vector<uint32_t> theirs = keys(b);
  return 2.0 * static_cast<double>(LcsPattern(ours).length_with(theirs)) /
         static_cast<double>(ours.size() + theirs.size());
}

bool overlap(const PlacedFunction& a, const PlacedFunction& b) {
  return a.offset < b.offset + b->text.size() && b.offset < a.offset + a->text.size();
}

}  // namespace

const std::string* new_blob(const Changeset& changeset, std::string_view path) {
  const auto file = std::ranges::lower_bound(changeset.files, path, {}, &FileChange::path);
  return file != changeset.files.end() && file->path == path ? &file->new_blob : nullptr;
}

std::vector<PlacedFunction> VersionReader::instances(const History& history, uint32_t version,
                                                     const std::string& object, std::string_view path) {
  const Version& wanted = history.versions()[version];
  std::vector<PlacedFunction> found =
      sources_.functions(*sources_.file(object, *language_of_path(path)), history.string(wanted.name))
          .functions;
  std::erase_if(found, [&](const PlacedFunction& placed) { return placed->content != wanted.content; });
  return found;
}

FunctionPointer VersionReader::code(const Ancestry& ancestry, uint32_t version) {
  const History& history = ancestry.history();
  const Change* change = ancestry.producer(version, kNone, kNone);
  if (change == nullptr) return nullptr;
  const auto load = [&] {
    const std::string_view path = history.string(change->path);
    const std::vector<PlacedFunction> found =
        instances(history, version, fmt::format("{}:{}", history.id(change->commit), path), path);
    return Loaded{found.empty() ? nullptr : found.front().function};
  };
  return loaded_.get(version, load)->function;
}

CopyFinder::CopyFinder(const Knowledge& knowledge, VersionReader& versions, Sources& sources,
                       const Changeset& changeset, std::string base)
    : knowledge_(knowledge),
      history_(knowledge.index().history()),
      versions_(versions),
      sources_(sources),
      changeset_(changeset),
      base_(std::move(base)) {
  edited_functions_ = std::ranges::count_if(
      changeset.functions, [](const FunctionChange& c) { return !c.in_tests && c.changes_behaviour(); });
}

// Whether the edit only follows a function, field or type that this change renames.
bool CopyFinder::is_rename(const FunctionChange& change, const Edit& edit) const {
  if (edit.kind != EditKind::Names) return false;
  const auto removed = essential_tokens(*change.before, edit.removed);
  const auto added = essential_tokens(*change.after, edit.added);
  const auto file = sources_.file(*new_blob(changeset_, change.path), *change.after->language);
  for (size_t i = 0; i < std::min(removed.size(), added.size()); ++i) {
    if (removed[i]->key() == added[i]->key()) continue;
    const std::string_view old_name = change.before->spelling(*removed[i]);
    const std::string_view new_name = change.after->spelling(*added[i]);
    const bool function_renamed = std::ranges::any_of(changeset_.functions, [&](const FunctionChange& other) {
      return other.before && other.after && other.before->short_name() == old_name &&
             other.after->short_name() == new_name;
    });
    const bool is_member = i > 0 && change.before->spelling(*removed[i - 1]) == ".";
    const bool is_called = i + 1 < removed.size() && change.before->spelling(*removed[i + 1]) == "(";
    const std::vector<std::string_view> words = words_in(file->text);
    const bool vanished = !is_member && !is_called && std::ranges::find(words, old_name) == words.end() &&
                          std::ranges::count(words, new_name) > 1;
    if (!function_renamed && !vanished) return false;
  }
  return true;
}

// The edits that a copy could need too.
std::vector<Edit> CopyFinder::portable_edits(const FunctionChange& change) const {
  std::vector<Edit> edits;
  for (const Edit& edit : change.edits) {
    if (edit.matters() && !edit.removed.contains(0) && !is_rename(change, edit)) edits.push_back(edit);
  }
  return edits;
}

std::vector<uint32_t> CopyFinder::candidates(const FunctionChange& change,
                                             const std::vector<Edit>& edits) const {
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
  std::vector<std::tuple<uint32_t, uint64_t, uint32_t>> ranked;
  for (const uint32_t number : knowledge_.live_versions()) {
    const Version& version = history_.versions()[number];
    const uint32_t agreement = sketch.agreement(version.sketch);
    if (agreement < kMinAgreement ||
        (version.content == change.before->content && knowledge_.live_copies(number) < 2))
      continue;
    if (std::ranges::any_of(edits, [&](const Edit& edit) { return may_hold(version.sketch, edit); })) {
      ranked.emplace_back(agreement, version.content, number);
    }
  }
  std::ranges::sort(ranked, std::greater());
  std::vector<uint32_t> numbers;
  for (size_t i = 0; i < std::min(ranked.size(), kMaxCandidates); ++i)
    numbers.push_back(std::get<2>(ranked[i]));
  return numbers;
}

// Where the version stands once the change is made. A copy that the change edits too has been seen to.
std::vector<Place> CopyFinder::places_of(uint32_t version) const {
  std::vector<Place> places;
  for (const uint32_t number : knowledge_.live_paths(version)) {
    const std::string path(history_.string(number));
    const std::string* changed = new_blob(changeset_, path);
    if ((changed != nullptr && changed->empty()) || is_vendored_path(path)) continue;
    const std::string object = changed != nullptr ? *changed : fmt::format("{}:{}", base_, path);
    for (const PlacedFunction& placed : versions_.instances(history_, version, object, path)) {
      if (!is_test(path, placed->name)) places.push_back(Place::whole(path, object, placed));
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
  const std::vector<Edit> edits = portable_edits(change);
  if (edits.empty()) return std::nullopt;
  const EditedFunction source = {*change.before, *change.after, edits};
  Finding finding{.kind = Finding::MissedCopy,
                  .place = Place::whole(change.path, "", change.after),
                  .before = change.before};
  const auto past_of = [&](uint32_t version, std::string_view path) {
    return lineage(knowledge_.base(), version, history_.find_string(path));
  };
  for (const uint32_t version : candidates(change, edits)) {
    const FunctionPointer code = versions_.code(knowledge_.base(), version);
    if (!code) continue;
    const Match match = match_edits(source, *code);
    if (!match.on_old_side() || match.new_share > 0 || match.evidence < kMinEvidence) continue;
    const double similarity = token_similarity(*change.before, *code);
    if (similarity < kMinSimilarity) continue;
    for (Place& place : places_of(version)) {
      if (place.path == change.path && overlap(place.function, change.after)) continue;
      const Match here = match_edits(source, *place.function);
      if (!here.on_old_side() ||
          kept_apart(knowledge_.base(),
                     past_of(history_.find_version(change.before->content), change.old_path),
                     past_of(version, place.path), edit_hashes(change))) {
        continue;
      }
      if (finding.copies.empty()) finding.place.narrow_to(edits[here.sites.front().edit].added);
      place.narrow_to(shown_statements(here.sites.front(), *place.function));
      place.suggestion = carry_over(source, here, *place.function);
      finding.confidence = std::max(finding.confidence, similarity * here.old_share);
      finding.copies.push_back(std::move(place));
    }
  }
  if (finding.copies.empty() || finding.copies.size() > kMaxCopies) return std::nullopt;
  return finding;
}

}  // namespace dejabug
