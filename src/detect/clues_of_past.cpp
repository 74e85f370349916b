// For a past fix: what became of it, and how the target came to lack it.

#include <algorithm>

#include "detect/clues.h"
#include "history/lineage.h"

namespace dejabug {
namespace {

// See Clue::kFixKept.
int fate_of_fix(const Pairing& pair) {
  const Knowledge& knowledge = pair.scene.knowledge;
  const Change* last = pair.precedent.fix;
  while (last->after != kNone) {
    const Change* next = next_change(knowledge.base(), last->after, last->path, last->commit);
    if (next == nullptr) break;
    last = next;
  }
  if (last == pair.precedent.fix) return 1;
  if (last->after == kNone) return 0;
  const auto holds = [&](const Statement& statement) {
    return knowledge.holders().holds(last->after, statement_term(statement));
  };
  const Tweak& tweak = pair.tweak;
  if (tweak.new_lead != kNone && holds(pair.after.statements[tweak.new_lead])) return 1;
  if (tweak.old_lead == kNone) return holds(pair.before.statements[pair.spot.anchor]) ? -1 : 0;
  const Statement& old_code = pair.before.statements[tweak.old_lead];
  if (holds(old_code) && count_of(pair.after, old_code) == 0) return -1;
  return tweak.new_lead == kNone ? 1 : 0;
}

void read_local_fix(const Pairing& pair, Evidence& evidence) {
  const History& history = pair.scene.history;
  const Knowledge& knowledge = pair.scene.knowledge;
  const Change& fix = *pair.precedent.fix;
  evidence.set(Clue::kFixAgeDays, days_between(history.commits()[fix.commit].time, knowledge.now()));
  evidence.set(Clue::kFixKept, fate_of_fix(pair));
  const std::vector<const Change*>& past = pair.target.past;
  evidence.set(Clue::kIsFixedFunction,
               std::ranges::count(past, &fix) > 0 ||
                   (pair.target.path == pair.precedent.code->path && pair.code.name == pair.after.name));
  const auto then = std::ranges::find_if(
      past, [&](const Change* change) { return history.comes_before(change->commit, fix.commit); });
  evidence.set(
      Clue::kThereAtFix,
      then != past.end() &&
          knowledge.holders().holds((*then)->after, statement_term(pair.code.statements[pair.spot.matched])));
}

// Undoing a fix only brings back the old code. Any other code at the spot is a new attempt at the problem.
bool writes_other_code(const Pairing& pair, const Edit& edit) {
  const auto is_other_code = [&](const Statement& statement) {
    return statement.kind != Statement::End && count_of(pair.before, statement) == 0 &&
           !is_trace(pair.code, statement);
  };
  return std::ranges::any_of(std::span(pair.code.statements).subspan(edit.added.begin, edit.added.size()),
                             is_other_code);
}

void read_target_change(const Pairing& pair, const FunctionChange& change, Evidence& evidence) {
  const ChangeFacts& facts = pair.scene.facts;
  evidence.set(Clue::kCheckedFunctions, facts.shape.edited_functions + facts.shape.added_functions);
  evidence.set(Clue::kTargetIsNew, !change.before);
  if (!change.before) return;
  for (const Edit& edit : change.edits) {
    if (!edit.matters() || !writes_other_code(pair, edit)) continue;
    evidence.add(touches(edit.added, widened(pair.code, pair.spot.site.statements, 1)) ? Clue::kReplacesFix
                                                                                       : Clue::kOtherEdits,
                 1);
  }
  if (pair.tweak.new_lead == kNone) return;
  const Statement& of_fix = pair.after.statements[pair.tweak.new_lead];
  const bool takes_out = count_of(*change.before, of_fix) > count_of(pair.code, of_fix);
  evidence.set(Clue::kTakesFixOut, takes_out);
  evidence.add(Clue::kReplacesFix,
               takes_out && of_fix.is_distinctive() && facts.written.contains(of_fix.key));
}

}  // namespace

void read_past(const Pairing& pair, Evidence& evidence) {
  if (pair.precedent.reviewed != nullptr) return;
  evidence.set(Clue::kIsPastFix, 1);
  evidence.set(Clue::kIsAudit, pair.target.change == nullptr);
  evidence.set(Clue::kFixKept, 1);
  if (pair.precedent.fix != nullptr) read_local_fix(pair, evidence);
  if (pair.target.change != nullptr) read_target_change(pair, *pair.target.change, evidence);
}

}  // namespace dejabug
