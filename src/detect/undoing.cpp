#include "detect/undoing.h"

#include <map>
#include <set>

#include "detect/known_bug.h"
#include "match/matcher.h"
#include "patch/suggestion.h"

namespace dejabug {
namespace {

struct Undone {
  const FunctionChange* change;
  uint32_t entry;
};

std::vector<uint32_t> reversed_fixes(const Knowledge& knowledge, const FunctionChange& change) {
  const Index& index = knowledge.index();
  std::vector<uint32_t> found;
  for (const Posting& posting :
       index.text().postings(edit_term(*change.after, *change.before, change.before->name))) {
    if (posting.entry >= index.entries().size()) continue;
    const FixEntry& entry = index.entries()[posting.entry];
    if (entry.collection == kPaperCorpus || !knowledge.is_known_fix(entry.commit)) continue;
    // Two functions can share a 32-bit term by chance, so compare the names as well.
    if (index.past_fix(posting.entry)->after->name == change.before->name) found.push_back(posting.entry);
  }
  return found;
}

Finding undoing_finding(const Index& index, const Changeset& changeset, const Undone& undone) {
  const FunctionChange& change = *undone.change;
  const uint32_t commit = index.entries()[undone.entry].commit;
  const std::shared_ptr<const PastFix> fix = index.past_fix(undone.entry);
  Finding finding{.kind = Finding::KnownBug,
                  .place = Place::whole(change.path, *new_blob(changeset, change.path), change.after),
                  .confidence = trust_in(index.verdict(commit)),
                  .fix = *fix};
  if (const std::vector<Edit> edits = telling_edits(edits_between(*change.before, *change.after));
      !edits.empty())
    finding.place.narrow_to(shown_statements({.statements = edits.front().added}, *change.after));
  const EditedFunction source = {*fix->before, *fix->after, fix->edits};
  finding.place.suggestion = change.after->content == fix->before->content
                                 ? take_back(*change.after, *change.before)
                                 : carry_over(source, match_edits(source, *change.after), *change.after);
  return finding;
}

}  // namespace

std::vector<Finding> find_undone_fixes(const Knowledge& knowledge, const Changeset& changeset) {
  const Index& index = knowledge.index();
  const History& history = index.history();
  const auto is_later = [&](uint32_t a, uint32_t b) { return history.comes_before(b, a); };
  std::map<uint32_t, std::vector<Undone>, decltype(is_later)> by_fix(is_later);
  const auto look_up = [&](const FunctionChange& change) {
    for (const uint32_t entry : reversed_fixes(knowledge, change)) {
      std::vector<Undone>& undone = by_fix[index.entries()[entry].commit];
      if (undone.empty() || undone.back().change != &change) undone.push_back({&change, entry});
    }
  };
  size_t edited = changeset.definitions.size();
  size_t added = 0;
  std::ranges::for_each(changeset.definitions, look_up);
  for (const FunctionChange& change : changeset.functions) {
    if (change.in_tests || !change.writes_code()) continue;
    added += change.before || change.is_data() ? 0 : 1;
    edited += change.changes_behaviour() ? 1 : 0;
    if (!change.edits.empty()) look_up(change);
  }

  std::vector<Finding> findings;
  std::set<const FunctionChange*> reported;
  for (const auto& [commit, undone] : by_fix) {
    const size_t novel = added - std::min<size_t>(added, history.commits()[commit].shape.removed_functions);
    if (2 * undone.size() <=
        std::max<size_t>(index.entries()[undone.front().entry].of_commit, edited + novel))
      continue;
    for (const Undone& one : undone) {
      if (reported.insert(one.change).second) findings.push_back(undoing_finding(index, changeset, one));
    }
  }
  return findings;
}

}  // namespace dejabug
