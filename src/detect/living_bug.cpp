#include "detect/living_bug.h"

#include <algorithm>

#include "history/lineage.h"
#include "match/matcher.h"

namespace dejabug {
namespace {

constexpr double kCopySimilarity = 0.75;
constexpr size_t kLeastCopyTokens = 50;
constexpr double kLeastCopyEvidence = 20;
constexpr double kPastedEvidence = 100;

// Tiny functions look alike without being copies, as any two destructors do. If one gained a `free(x)`, the
// others need not. An added guard such as `if (!p) return;` is the exception: it usually applies to all.
bool is_idiom(const PastFix& fix, const Site& site) {
  const std::vector<Statement>& before = fix.before->statements;
  const Range added = fix.edits[site.edit].added;
  const bool is_guard = site.statements.empty() && !added.empty() &&
                        fix.after->statements[added.end - 1].kind == Statement::End;
  const bool is_one_statement =
      std::ssize(before) - std::ranges::count(before, Statement::End, &Statement::kind) <= 2;
  return fix.before->tokens.size() < kLeastCopyTokens && !is_guard &&
         (is_one_statement || fix.after->statements.size() > before.size());
}

// Whether the function that was fixed has since gone back to the old code.
bool was_given_up(const Knowledge& knowledge, VersionReader& versions, const Change& change,
                  const PastFix& fix) {
  const Change* last = &change;
  for (const Change* next = last; next != nullptr && next->after != kNone;
       next = next_change(knowledge.base(), next->after, next->path, next->commit))
    last = next;
  if (last == &change) return false;
  const FunctionPointer code = versions.code(knowledge.base(), last->after);
  return code && match_edits({*fix.before, *fix.after, fix.edits}, *code).on_old_side();
}

bool was_edited_by(const History& history, const std::vector<const Change*>& past, uint32_t commit) {
  std::vector<uint32_t> parts = history.merged_by(commit);
  parts.push_back(commit);
  return std::ranges::find_first_of(past, parts, {}, &Change::commit) != past.end();
}

}  // namespace

bool lives_on(const Knowledge& knowledge, VersionReader& versions, const Place& place,
              const RankedFix& proposed, const Site& site) {
  const PastFix& fix = *proposed.fix;
  const Function& target = *place.function;
  const History& history = knowledge.index().history();
  const std::vector<const Change*> past =
      lineage(knowledge.base(), history.find_version(target.content), history.find_string(place.path));
  const Change* change = proposed.change;
  // The fixing commit edited this function too, so its author has already looked at it.
  if (change != nullptr && was_edited_by(history, past, change->commit)) return false;
  if (change != nullptr && was_given_up(knowledge, versions, *change, fix)) return false;
  // The fixed function itself, where the fix was made on another branch or lost in a merge.
  if (place.path == fix.path && target.name == fix.before->name)
    return target.hashes(&Statement::key) == fix.before->hashes(&Statement::key);
  if (site.statements == Range{0, 1} || is_idiom(fix, site)) return false;
  // If the bug was that max() used `lower`, copied from min(), then `lower` is still right in min().
  if (fix.edits[site.edit].kind == EditKind::Names && place.path == fix.path &&
      target.short_name() != fix.before->short_name())
    return false;
  return site.evidence >= kLeastCopyEvidence &&
         (token_similarity(*fix.before, target) >= kCopySimilarity ||
          (!site.statements.empty() && site.evidence >= kPastedEvidence));
}

}  // namespace dejabug
