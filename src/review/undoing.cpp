#include "review/undoing.h"

#include <map>
#include <set>

#include "match/matcher.h"
#include "match/suggestion.h"
#include "review/known_bug.h"

namespace dejabug {
namespace {

struct Undone {
  const FunctionChange* change;
  uint32_t document;
};

std::vector<uint32_t> reversed_lessons(const Knowledge& knowledge, const FunctionChange& change) {
  const Index& index = knowledge.index();
  std::vector<uint32_t> found;
  for (const Posting& posting :
       index.text().postings(edit_term(*change.after, *change.before, change.before->name))) {
    if (posting.document >= index.documents().size()) continue;
    const Document& document = index.documents()[posting.document];
    if (document.collection == kPaperCorpus || !knowledge.is_known_fix(document.commit)) continue;
    // Terms are short enough to collide.
    if (index.lesson(posting.document)->after->name == change.before->name) found.push_back(posting.document);
  }
  return found;
}

Finding undoing_finding(const Index& index, const Changeset& changeset, const Undone& undone) {
  const FunctionChange& change = *undone.change;
  const uint32_t commit = index.documents()[undone.document].commit;
  const std::shared_ptr<const Lesson> lesson = index.lesson(undone.document);
  Finding finding{
      .kind = Finding::KnownBug,
      .place = Place::whole(change.path, *new_blob(changeset, change.path), change.after),
      .confidence = trust_in(index.verdict(commit)),
      .fix = PastChange{{.id = index.history().id(commit)}, lesson->path, lesson->before, lesson->after}};
  if (const std::vector<Edit> edits = telling_edits(edits_between(*change.before, *change.after));
      !edits.empty())
    finding.place.narrow_to(shown_statements({.statements = edits.front().added}, *change.after));
  const EditedFunction fix = {*lesson->before, *lesson->after, lesson->edits};
  finding.place.suggestion = change.after->content == lesson->before->content
                                 ? take_back(*change.after, *change.before)
                                 : carry_over(fix, match_edits(fix, *change.after), *change.after);
  return finding;
}

}  // namespace

std::vector<Finding> find_undone_fixes(const Knowledge& knowledge, const Changeset& changeset) {
  const Index& index = knowledge.index();
  const History& history = index.history();
  const auto is_later = [&](uint32_t a, uint32_t b) { return history.comes_before(b, a); };
  std::map<uint32_t, std::vector<Undone>, decltype(is_later)> by_fix(is_later);
  const auto look_up = [&](const FunctionChange& change) {
    for (const uint32_t document : reversed_lessons(knowledge, change)) {
      std::vector<Undone>& undone = by_fix[index.documents()[document].commit];
      if (undone.empty() || undone.back().change != &change) undone.push_back({&change, document});
    }
  };
  size_t edited = changeset.definitions.size();
  size_t added = 0;
  std::ranges::for_each(changeset.definitions, look_up);
  for (const FunctionChange& change : changeset.functions) {
    if (change.in_tests || !change.writes_code()) continue;
    added += change.before ? 0 : 1;
    edited += change.changes_behaviour() ? 1 : 0;
    if (!change.edits.empty()) look_up(change);
  }

  std::vector<Finding> findings;
  std::set<const FunctionChange*> reported;
  for (const auto& [fix, undone] : by_fix) {
    const size_t novel = added - std::min<size_t>(added, history.commits()[fix].shape.removed_functions);
    if (2 * undone.size() <=
        std::max<size_t>(index.documents()[undone.front().document].of_commit, edited + novel))
      continue;
    for (const Undone& one : undone) {
      if (reported.insert(one.change).second) findings.push_back(undoing_finding(index, changeset, one));
    }
  }
  return findings;
}

}  // namespace dejabug
