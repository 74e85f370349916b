#include "detect/undoing.h"

#include <absl/container/flat_hash_set.h>

#include <map>
#include <set>

#include "base/hash.h"
#include "base/pattern.h"
#include "base/text.h"
#include "changes/snapshot.h"
#include "detect/clues.h"
#include "match/matcher.h"
#include "patch/suggestion.h"

namespace dejabug {
namespace {

// They are fixed, since real accidents are too rare to measure.
constexpr double kOfMerge = 0.9;
constexpr double kOfStaleFile = 0.6;
constexpr double kOfRevert = 0.2;
// Nobody keeps an old copy of a file open for longer.
constexpr double kStaleDays = 60;

struct Undone {
  const FunctionChange* change;
  uint32_t entry;
};

EditedFunction edits_of(const PastFix& fix) {
  return {*fix.before, *fix.after, fix.edits};
}

// Whether the change brings back the old code of all the fix's edits, whatever else it does.
bool brings_back(const FunctionChange& change, const PastFix& fix) {
  const Match now = match_edits(edits_of(fix), *change.after);
  const auto is_back = [](const Site& site) {
    return site.exact && (!site.statements.empty() || site.adjacent == 2);
  };
  return now.old_share == 1 && std::ranges::all_of(now.sites, is_back) &&
         !match_edits(edits_of(fix), *change.before).on_old_side();
}

// The known fixes to this function or definition that the change takes back.
std::vector<uint32_t> undone_entries(const Knowledge& knowledge, const FunctionChange& change,
                                     const std::function<bool(uint32_t commit)>& is_at_stake) {
  const Index& index = knowledge.index();
  const History& history = index.history();
  std::vector<uint32_t> found;
  const auto consider = [&](uint32_t term, const auto& test) {
    for (const Posting& posting : index.text().postings(term)) {
      if (posting.entry >= index.entries().size()) continue;
      const FixEntry& entry = index.entries()[posting.entry];
      if (entry.collection != kPaperCorpus && knowledge.is_known_fix(entry.commit) &&
          std::ranges::count(found, posting.entry) == 0 && test(entry, posting.entry))
        found.push_back(posting.entry);
    }
  };
  // Two functions can share a 32-bit term by chance, so compare the names as well.
  consider(edit_term(*change.after, *change.before, change.before->name),
           [&](const FixEntry&, uint32_t number) {
             return index.past_fix(number)->after->name == change.before->name;
           });
  const bool is_definition = change.edits.empty();
  if (is_definition) return found;
  consider(function_term(change.old_path, change.before->name), [&](const FixEntry& entry, uint32_t number) {
    return entry.change != kNone && is_at_stake(entry.commit) &&
           brings_back(change, *index.past_fix(number)) &&
           !knowledge.was_reverted(history.changes()[entry.change]);
  });
  return found;
}

// By the fix's commit, the latest first.
std::vector<std::vector<Undone>> undone_fixes(const Knowledge& knowledge, const Changeset& changeset,
                                              const std::function<bool(uint32_t commit)>& is_at_stake) {
  const Index& index = knowledge.index();
  const auto is_later = [&](uint32_t a, uint32_t b) { return index.history().comes_before(b, a); };
  std::map<uint32_t, std::vector<Undone>, decltype(is_later)> by_fix(is_later);
  const auto look_up = [&](const FunctionChange& change) {
    for (const uint32_t entry : undone_entries(knowledge, change, is_at_stake)) {
      std::vector<Undone>& undone = by_fix[index.entries()[entry].commit];
      if (undone.empty() || undone.back().change != &change) undone.push_back({&change, entry});
    }
  };
  std::ranges::for_each(changeset.definitions, look_up);
  for (const FunctionChange& change : changeset.functions) {
    if (!change.in_tests && change.writes_code() && !change.edits.empty()) look_up(change);
  }
  std::vector<std::vector<Undone>> lists;
  lists.reserve(by_fix.size());
  for (auto& [commit, undone] : by_fix) lists.push_back(std::move(undone));
  return lists;
}

Finding finding_of(const Changeset& changeset, const FunctionChange& change, const PastFix& fix,
                   Finding::Loss loss, double confidence) {
  Finding finding{.place = Place::whole(change.path, *new_blob(changeset, change.path), change.after),
                  .confidence = confidence,
                  .fix = fix,
                  .loss = loss};
  const Match match = match_edits(edits_of(fix), *change.after);
  const std::vector<Edit> edits = telling_edits(edits_between(*change.before, *change.after));
  if (!match.sites.empty() || !edits.empty()) {
    const Site site = match.old_share == 1
                          ? match.sites.front()
                          : Site{.statements = edits.empty() ? Range() : edits.front().added};
    finding.place.narrow_to(shown_statements(site, *change.after));
  }
  if (!fix.tweaks.empty()) finding.place.tweak = fix.tweaks.front().identity;
  finding.place.tweak_statement = finding.place.statements.begin;

  finding.place.suggestion = carry_over(edits_of(fix), match, *change.after);
  if (!finding.place.suggestion && change.after->content == fix.before->content)
    finding.place.suggestion = take_back(*change.after, *fix.after);
  return finding;
}

// Whether the message is about taking something out, about a review, or about the code in question.
bool speaks_of(const std::string& message, const PastFix& fix, const std::string& fix_message) {
  static const Pattern takes_out(
      R"((?i)\b(?:revert|undo|roll\w* ?back|back|redo|review|comments|discuss|mov|remov|drop|delet|restor|no longer|instead|again|simplif|clean|replac|rid of|stop|don'?t|do not|unne|regress|better|fix|bug))");
  if (takes_out.found_in(message)) return true;
  std::string about =
      fmt::format("{} {}", fix.after->short_name(), fix_message.substr(0, fix_message.find('\n')));
  for (const Tweak& tweak : fix.tweaks) {
    for (const Token* token : tweak.gone) about.append(" ").append(fix.before->spelling(*token));
    for (const Token* token : tweak.novel) about.append(" ").append(fix.after->spelling(*token));
  }
  constexpr size_t kShortestWord = 4;
  const std::vector<std::string> theirs = words_of_name(about);
  return std::ranges::any_of(words_of_name(message), [&](const std::string& word) {
    const bool is_number = std::isdigit(static_cast<unsigned char>(word[0])) != 0;
    return word.size() >= (is_number ? 2 : kShortestWord) &&
           !is_listed("with from that this when into", word) && std::ranges::binary_search(theirs, word);
  });
}

class Losses {
 public:
  Losses(const Knowledge& knowledge, Sources& sources, const Occasion& occasion, Report& report)
      : knowledge_(knowledge),
        index_(knowledge.index()),
        history_(index_.history()),
        sources_(sources),
        occasion_(occasion),
        report_(report) {}

  // A merge cannot mean to lose a fix that only this side has: the other never saw it.
  void add_of_side(const Occasion::Side& side) {
    std::vector<uint32_t> other_parents;
    for (const Occasion::Side& other : occasion_.sides) {
      if (&other != &side) other_parents.push_back(history_.find_commit(other.parent));
    }
    Ancestry others(history_);
    others.move_to(other_parents);
    Ancestry own(history_);
    own.move_to(std::array{history_.find_commit(side.parent)});
    const auto is_one_sided = [&](uint32_t commit) {
      return own.contains(commit) && !others.contains(commit);
    };
    std::set<std::string_view> fixed_paths;
    for (const FixEntry& entry : index_.entries()) {
      if (entry.change != kNone && is_one_sided(entry.commit))
        fixed_paths.insert(history_.string(history_.changes()[entry.change].path));
    }
    FileChanges files = side.files;
    if (files.size() > kFewFiles)
      std::erase_if(files, [&](const FileChange& file) { return !fixed_paths.contains(file.path); });
    const Changeset changeset = read_changeset(sources_, Snapshot(sources_, side.parent, side.files).kinds(),
                                               std::move(files), TestFiles::Ignore);
    for (const std::vector<Undone>& undone : undone_fixes(knowledge_, changeset, is_one_sided)) {
      if (is_one_sided(commit_of(undone))) add(changeset, undone, Finding::LostInMerge, kOfMerge);
    }
  }

  void add_of_change(const Changeset& changeset) {
    const auto is_recent = [&](uint32_t commit) {
      return days_between(history_.commits()[commit].time, knowledge_.now()) <= kStaleDays;
    };
    for (const std::vector<Undone>& undone : undone_fixes(knowledge_, changeset, is_recent)) {
      if (is_recent(commit_of(undone)) && is_stale_copy(changeset, undone) && !is_intended(undone)) {
        add(changeset, undone, Finding::Undone, kOfStaleFile);
      } else if (2 * undone.size() > index_.entries()[undone.front().entry].of_commit) {
        add(changeset, undone, Finding::Undone, kOfRevert);
      }
    }
  }

 private:
  // Up to so many are all read, which also covers fixes to definitions and to files that have moved.
  static constexpr size_t kFewFiles = 50;

  uint32_t commit_of(const std::vector<Undone>& undone) const {
    return index_.entries()[undone.front().entry].commit;
  }

  // An old copy of a file lacks the fix to the letter, and all that the file gained with it and after it.
  // If the change does nothing else, that is its point.
  bool is_stale_copy(const Changeset& changeset, const std::vector<Undone>& undone) const {
    const FunctionChange& change = *undone.front().change;
    // A bundle is built anew, with whatever its sources have become.
    if (change.file_kind == FileKind::LikelyVendored) return false;
    const std::shared_ptr<const PastFix> fix = index_.past_fix(undone.front().entry);
    const auto lines_in = [&](const std::string& object) {
      const auto file = sources_.file(object, *change.after->language);
      absl::flat_hash_set<uint64_t> lines;
      for (const std::string_view line : split_lines(file->text)) lines.insert(hash_bytes(trim(line)));
      return lines;
    };
    const auto before_fix = lines_in(fmt::format("{}^:{}", fix->commit.id, fix->path));
    const auto before = lines_in(fmt::format("{}:{}", occasion_.base, change.old_path));
    const auto after = lines_in(*new_blob(changeset, change.path));
    const auto is_back = [&](std::string_view line) {
      const uint64_t hash = hash_bytes(trim(line));
      return after.contains(hash) || before.contains(hash) || !before_fix.contains(hash);
    };
    if (!std::ranges::all_of(split_lines(fix->before->text), is_back)) return false;
    absl::flat_hash_set<std::string_view> undone_paths;
    for (const Undone& one : undone) undone_paths.insert(one.change->path);
    bool has_other_work = std::ranges::any_of(changeset.functions, [&](const FunctionChange& other) {
      return !other.in_tests && !other.before && !undone_paths.contains(other.path);
    });
    for (const uint64_t line : after) {
      if (before_fix.contains(line)) continue;
      if (before.contains(line)) return false;
      has_other_work = true;
    }
    return has_other_work;
  }

  bool is_intended(const std::vector<Undone>& undone) {
    if (!message_) message_ = occasion_.message();
    if (message_->empty()) return false;
    const std::shared_ptr<const PastFix> fix = index_.past_fix(undone.front().entry);
    return speaks_of(*message_, *fix, sources_.repository().describe_commits({fix->commit.id}).at(0).message);
  }

  void add(const Changeset& changeset, const std::vector<Undone>& undone, Finding::Loss loss,
           double confidence) {
    const bool is_warning = confidence >= sources_.settings().min_confidence;
    for (const Undone& one : undone) {
      if (!reported_.emplace(one.change->path, one.change->after.offset).second) continue;
      Finding finding = finding_of(changeset, *one.change, *index_.past_fix(one.entry), loss, confidence);
      if (!is_warning) finding.place.suggestion.reset();
      (is_warning ? report_.findings : report_.leads).push_back(std::move(finding));
    }
  }

  const Knowledge& knowledge_;
  const Index& index_;
  const History& history_;
  Sources& sources_;
  const Occasion& occasion_;
  Report& report_;
  std::optional<std::string> message_;
  std::set<std::pair<std::string, uint32_t>> reported_;
};

}  // namespace

void add_lost_fixes(const Knowledge& knowledge, Sources& sources, const Changeset& changeset,
                    const Occasion& occasion, Report& report) {
  Losses losses(knowledge, sources, occasion, report);
  for (const Occasion::Side& side : occasion.sides) losses.add_of_side(side);
  // What else a merge undoes was undone by one of its commits, which was checked in its own right.
  if (occasion.sides.empty()) losses.add_of_change(changeset);
}

}  // namespace dejabug
