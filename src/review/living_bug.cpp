#include "review/living_bug.h"

#include <algorithm>

#include "match/matcher.h"
#include "review/lineage.h"

namespace dejabug {
namespace {

constexpr double kCopySimilarity = 0.75;
constexpr size_t kLeastCopyTokens = 50;
constexpr double kLeastCopyEvidence = 20;
constexpr double kPastedEvidence = 100;

// Tiny functions are alike by idiom. Only a guard carries over to a single statement, and that another one
// grew says nothing of the rest.
bool is_idiom(const Lesson& lesson, const Site& site) {
  const std::vector<Statement>& before = lesson.before->statements;
  const Range added = lesson.edits[site.edit].added;
  const bool is_guard = site.statements.empty() && !added.empty() &&
                        lesson.after->statements[added.end - 1].kind == Statement::End;
  const bool is_one_statement =
      std::ssize(before) - std::ranges::count(before, Statement::End, &Statement::kind) <= 2;
  return lesson.before->tokens.size() < kLeastCopyTokens && !is_guard &&
         (is_one_statement || lesson.after->statements.size() > before.size());
}

// Whether the fixed function has since done without the fix.
bool was_given_up(const Knowledge& knowledge, VersionReader& versions, const Change& fix,
                  const Lesson& lesson) {
  const Change* last = &fix;
  for (const Change* next = last; next != nullptr && next->after != kNone;
       next = next_change(knowledge.base(), next->after, next->path, next->commit))
    last = next;
  if (last == &fix) return false;
  const FunctionPointer code = versions.code(knowledge.base(), last->after);
  return code && match_edits({*lesson.before, *lesson.after, lesson.edits}, *code).on_old_side();
}

}  // namespace

bool lives_on(const Knowledge& knowledge, VersionReader& versions, const Place& place,
              const Neighbour& neighbour, const Site& site) {
  const Lesson& lesson = *neighbour.lesson;
  const Function& target = *place.function;
  const History& history = knowledge.index().history();
  const std::vector<const Change*> past =
      lineage(knowledge.base(), history.find_version(target.content), history.find_string(place.path));
  const Change* fix = neighbour.change;
  // The fix's author saw to this function, and whoever changed it later knew the result.
  if (fix != nullptr && std::ranges::find(past, fix->commit, &Change::commit) != past.end()) return false;
  if (fix != nullptr && was_given_up(knowledge, versions, *fix, lesson)) return false;
  // The fixed function itself, where the fix was made on another branch or lost in a merge.
  if (place.path == lesson.path && target.name == lesson.before->name)
    return target.hashes(&Statement::key) == lesson.before->hashes(&Statement::key);
  if (site.statements == Range{0, 1} || is_idiom(lesson, site)) return false;
  // Where the bug was a name left over from a sibling, that name is right in the sibling.
  if (lesson.edits[site.edit].kind == EditKind::Names && place.path == lesson.path &&
      target.short_name() != lesson.before->short_name())
    return false;
  return site.evidence >= kLeastCopyEvidence &&
         (token_similarity(*lesson.before, target) >= kCopySimilarity ||
          (!site.statements.empty() && site.evidence >= kPastedEvidence));
}

}  // namespace dejabug
