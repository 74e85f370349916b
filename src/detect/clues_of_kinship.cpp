// Whether two functions are siblings or opposites by name, path and class, and whether they were edited
// together or apart.

#include <algorithm>

#include "base/pattern.h"
#include "base/text.h"
#include "detect/clues.h"

namespace dejabug {
namespace {

// A commit that changes more functions says nothing of which belong together.
constexpr size_t kMaxRelatedChanges = 40;

using WordList = std::vector<std::string>;

bool are_opposites(std::string_view a, std::string_view b) {
  static const std::vector<std::string_view> pairs = words_of(
      "get set read write reader writer send recv send receive encode decode encoder decoder add remove push "
      "pop "
      "open close start stop begin end min max first last in out input output load save load store lock "
      "unlock "
      "enable disable compress decompress serialize deserialize left right up down next prev inc dec import "
      "export "
      "encrypt decrypt client server request response create delete create destroy alloc free show hide and "
      "or");
  const WordList of_a = words_of_name(a);
  const WordList of_b = words_of_name(b);
  const auto only_in = [](const WordList& ours, const WordList& theirs, std::string_view word) {
    return std::ranges::binary_search(ours, word) && !std::ranges::binary_search(theirs, word);
  };
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (only_in(of_a, of_b, pairs[i]) && only_in(of_b, of_a, pairs[i ^ 1])) return true;
  }
  return false;
}

bool differ_in_platform(const Pairing& pair) {
  static const Pattern platform(
      R"(^(?:win\w*|\w*(?:bsd|osx)|unix|posix|linux|darwin|mac\w*|sunos|android|ios|jvm|native|legacy|old|compat|.*\d)$)");
  const WordList ours = words_of_name(pair.precedent.code->path + " " + pair.before.name);
  const WordList theirs = words_of_name(pair.target.path + " " + pair.code.name);
  WordList different;
  std::ranges::set_symmetric_difference(ours, theirs, std::back_inserter(different));
  return std::ranges::any_of(different, [](const std::string& word) { return platform.found_in(word); });
}

void read_names(const Pairing& pair, Evidence& evidence) {
  const std::string_view ours = pair.precedent.code->path;
  const std::string_view theirs = pair.target.path;
  const auto folder_of = [](std::string_view path) { return path.substr(0, path.rfind('/') + 1); };
  const auto stem_of = [&](std::string_view path) {
    path.remove_prefix(folder_of(path).size());
    return path.substr(0, path.rfind('.'));
  };
  const auto class_of = [](const Function& function) {
    return std::string_view(function.name).substr(0, function.name.size() - function.short_name().size());
  };
  const bool has_name = pair.code.kind == Function::Callable;
  evidence.set(Clue::kSameFunction,
               pair.target.change != nullptr && pair.target.change == pair.precedent.reviewed);
  evidence.set(Clue::kSameFile, ours == theirs);
  evidence.set(Clue::kSameFolder, folder_of(ours) == folder_of(theirs));
  evidence.set(Clue::kPathLikeness, word_likeness(folder_of(ours), folder_of(theirs)));
  evidence.set(Clue::kFileNameLikeness, word_likeness(stem_of(ours), stem_of(theirs)));
  evidence.set(Clue::kSameName, has_name && pair.before.short_name() == pair.code.short_name());
  evidence.set(Clue::kNameLikeness,
               has_name ? word_likeness(pair.before.short_name(), pair.code.short_name()) : 0);
  evidence.set(Clue::kOppositeNames, are_opposites(pair.before.name, pair.code.name));
  evidence.set(Clue::kOtherPlatform, differ_in_platform(pair));
  evidence.set(Clue::kSameClass,
               !class_of(pair.code).empty() && class_of(pair.before) == class_of(pair.code));
  evidence.set(Clue::kSameLanguage, pair.before.language == pair.code.language);
  const FileKinds& kinds = pair.scene.knowledge.index().kinds();
  evidence.set(Clue::kTargetIsExample, kinds.of_path(pair.target.path) != FileKind::Product);
  evidence.set(Clue::kSourceIsExample, kinds.of_path(pair.precedent.code->path) != FileKind::Product);
  evidence.set(Clue::kIsTopLevel, pair.code.kind == Function::Statements);
  evidence.set(Clue::kIsTable, pair.code.kind == Function::Data);
}

void read_common_past(const Pairing& pair, Evidence& evidence) {
  const History& history = pair.scene.history;
  const std::vector<const Change*>& ours = pair.precedent.past;
  const std::vector<const Change*>& theirs = pair.target.past;
  const auto idle_days = [&](const std::vector<const Change*>& past) {
    const auto last = std::ranges::find_if(
        past, [](const Change* change) { return change->changes_behaviour() || change->before == kNone; });
    return last == past.end()
               ? 0
               : days_between(history.commits()[(*last)->commit].time, pair.scene.knowledge.now());
  };
  evidence.set(Clue::kSourceIdleDays, idle_days(ours));
  evidence.set(Clue::kTargetIdleDays, idle_days(theirs));
  const auto age_days = [&](const std::vector<const Change*>& past) {
    return past.empty()
               ? 0
               : days_between(history.commits()[past.back()->commit].time, pair.scene.knowledge.now());
  };
  evidence.set(Clue::kSourceAgeDays, age_days(ours));
  evidence.set(Clue::kTargetOlderDays, age_days(theirs) - age_days(ours));
  evidence.set(Clue::kTargetEdits, std::ranges::count_if(theirs, &Change::changes_behaviour));
  if (ours.empty() || theirs.empty() || evidence[Clue::kSameFunction] != 0) return;
  const auto generation = [&](const Change* change) { return history.commits()[change->commit].generation; };
  uint32_t together = std::max(generation(ours.back()), generation(theirs.back()));
  for (const Change* change : ours) {
    if (!change->changes_behaviour()) continue;
    const auto is_alike = [&](const Change* other) {
      return other != change && other->removed_hash == change->removed_hash &&
             other->added_hash == change->added_hash;
    };
    const auto is_along = [&](const Change* other) {
      return other->commit == change->commit && other->changes_behaviour();
    };
    const std::span<const Change> others = history.changes_of(change->commit);
    const bool is_small = others.size() <= kMaxRelatedChanges;
    const bool alike = std::ranges::any_of(theirs, is_alike);
    const bool along = is_small && std::ranges::any_of(theirs, is_along);
    if (alike || along) together = std::max(together, generation(change));
    evidence.add(Clue::kEditedAlike, alike);
    evidence.add(Clue::kEditedTogether, along);
    evidence.add(Clue::kFileEditedAlong, is_small && std::ranges::any_of(others, [&](const Change& other) {
                                           return &other != change && other.path == theirs.front()->path;
                                         }));
  }
  const auto is_lone = [&](const Change* change) {
    return change->changes_behaviour() && generation(change) > together;
  };
  evidence.set(Clue::kSourceEditedAlone, std::ranges::count_if(ours, is_lone));
  evidence.set(Clue::kTargetEditedAlone, std::ranges::count_if(theirs, is_lone));
  evidence.set(Clue::kBornTogether, ours.back()->commit == theirs.back()->commit);
}

}  // namespace

void read_kinship(const Pairing& pair, Evidence& evidence) {
  read_names(pair, evidence);
  read_common_past(pair, evidence);
}

}  // namespace dejabug
