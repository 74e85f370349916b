#include "detect/known_bug.h"

#include <algorithm>
#include <cmath>

#include "match/matcher.h"
#include "patch/suggestion.h"

namespace dejabug {
namespace {

constexpr size_t kClosestFixes = 4;
// About four ordinary statements.
constexpr double kAmpleEvidence = 50;
constexpr double kLeastEvidence = 20;
constexpr double kMinConfidence = 0.5;

EditedFunction edits_of(const PastFix& fix) {
  return {*fix.before, *fix.after, fix.edits};
}

// From 0 to 1: how unlikely the agreement is to be chance.
double specificity(const PastFix& fix, const Site& site, const Function& target) {
  const double full = full_evidence(edits_of(fix), site.edit);
  const double share = std::min(site.evidence / std::max(full, 1.0), 1.0);
  // Names such as `<top level>` and `options` are shared by code that has nothing else in common.
  const bool same_name = target.kind == Function::Callable && fix.before->short_name() == target.short_name();
  if (site.evidence < kLeastEvidence && !(same_name && share > 0.6)) return 0;
  const double amount = std::min(site.evidence / (2 * kAmpleEvidence), 1.0);
  // Finding the very lines that a fix removed says a lot. Where the fix only added lines, all that can match
  // is the code around them, so more of it must agree.
  const double of_part = site.statements.empty() ? amount * share : amount * (0.4 + share);
  return std::min(std::max(of_part, share * (same_name ? 1.05 : 0.85)), 1.0) * (site.exact ? 1 : 0.8);
}

bool touches(const Site& site, std::span<const Range> written) {
  return std::ranges::any_of(written, [&](Range range) {
    const bool at_gap = site.statements.empty() || range.empty();
    return at_gap ? range.begin <= site.statements.end && site.statements.begin <= range.end
                  : range.begin < site.statements.end && site.statements.begin < range.end;
  });
}

// Null in an audit.
const FunctionChange* change_of(const Function& target, std::span<const FunctionChange> changes) {
  const auto own = std::ranges::find(
      changes, &target, [](const FunctionChange& change) { return change.after.function.get(); });
  return own == changes.end() ? nullptr : &*own;
}

// From 0 to 1. If the change also reworks this function or many others, the fix was more likely dropped on
// purpose than by accident.
double chance_of_oversight(const Match& match, const Function& target,
                           std::span<const FunctionChange> changes) {
  const FunctionChange* own = change_of(target, changes);
  if (own == nullptr || !own->before) return 1;
  const auto undoes = [&](const Edit& edit) {
    return std::ranges::any_of(match.sites,
                               [&](const Site& site) { return touches(site, {&edit.added, 1}); });
  };
  const auto other_edits =
      std::ranges::count_if(own->edits, [&](const Edit& edit) { return edit.matters() && !undoes(edit); });
  const auto functions = std::ranges::count_if(
      changes, [](const FunctionChange& c) { return !c.in_tests && (!c.before || c.changes_behaviour()); });
  const double discount = (0.1 * static_cast<double>(std::min<ptrdiff_t>(other_edits, 4))) +
                          (0.08 * std::log2(std::max<double>(static_cast<double>(functions), 1)));
  return 1 - discount;
}

// Whether the change as a whole adds an instance of the site's bug.
bool is_introduced(const PastFix& fix, const Site& site, std::span<const FunctionChange> changes) {
  const EditedFunction source = {*fix.before, *fix.after, std::span(fix.edits).subspan(site.edit, 1)};
  const auto instances = [&](const PlacedFunction& function) {
    const auto holds = [&](const auto& pair) {
      const Statement& statement = fix.before->statements[pair.first];
      return statement.kind != Statement::End &&
             std::ranges::find(function->statements, statement.key, &Statement::key) !=
                 function->statements.end();
    };
    if (!function || std::ranges::none_of(site.aligned, holds)) return ptrdiff_t{0};
    return std::ranges::count_if(match_edits(source, *function).sites,
                                 [&](const Site& other) { return other.evidence >= site.evidence / 3; });
  };
  ptrdiff_t balance = 0;
  for (const FunctionChange& change : changes) {
    if (change.is_move()) continue;
    balance += (change.parent == 0 ? instances(change.after) : 0) - instances(change.before);
  }
  return balance > 0;
}

// Whether a change that takes the fix's code out of the target puts it, or other code, in its place.
bool is_replaced(const PastFix& fix, const Site& site, const Function& target,
                 std::span<const FunctionChange> changes) {
  const FunctionChange* own = change_of(target, changes);
  if (own == nullptr || !own->before) return false;
  const Range added = fix.edits[site.edit].added;
  const auto is_of_fix = [&](const Statement& statement) {
    const auto fixed = std::span(fix.after->statements).subspan(added.begin, added.size());
    return std::ranges::find(fixed, statement.key, &Statement::key) != fixed.end() &&
           std::ranges::find(fix.before->statements, statement.key, &Statement::key) ==
               fix.before->statements.end();
  };
  for (const FunctionChange& change : changes) {
    for (const Range range :
         change.writes_code() && !change.in_tests ? written_statements(change) : std::vector<Range>()) {
      for (const Statement& statement :
           std::span(change.after->statements).subspan(range.begin, range.size())) {
        if (statement.is_distinctive() && is_of_fix(statement)) return true;
      }
    }
  }
  // Undoing a fix only brings back the old code. Any other code at the site is a new attempt at the problem.
  return std::ranges::any_of(own->edits, [&](const Edit& edit) {
    const bool at_site = edit.added.begin <= site.statements.end && site.statements.begin <= edit.added.end;
    const auto old_code = std::span(own->before->statements).subspan(edit.removed.begin, edit.removed.size());
    const auto is_other_code = [&](const Statement& statement) {
      return !is_trace(target, statement) &&
             std::ranges::find(fix.before->statements, statement.key, &Statement::key) ==
                 fix.before->statements.end();
    };
    return at_site && !old_code.empty() &&
           std::ranges::any_of(std::span(target.statements).subspan(edit.added.begin, edit.added.size()),
                               is_other_code);
  });
}

std::vector<Range> reverted_parts(const Knowledge& knowledge, const RankedFix& proposed) {
  return proposed.change == nullptr ? std::vector<Range>() : knowledge.reverted_parts(*proposed.change);
}

bool is_worth_showing(const PastFix& fix, const Match& match, const Site& site,
                      std::span<const Range> reverted) {
  const Edit& edit = fix.edits[site.edit];
  return !touches({.statements = edit.added}, reverted) &&
         (site.evidence >= match.evidence || !only_ends(edits_of(fix), edit));
}

// As when a fix was cherry-picked to a branch that was then merged.
bool is_same_fix(const RankedFix& a, const RankedFix& b) {
  if (a.fix->commit.id == b.fix->commit.id) return true;
  const auto identity = [](const PastFix& fix) {
    return std::pair(fix.before->name,
                     edit_hashes({.before = fix.before, .after = fix.after, .edits = fix.edits}));
  };
  return identity(*a.fix) == identity(*b.fix);
}

// When a fix edits many functions, most of those edits are follow-ups and not the repair itself.
double trust_in_commit(const Index& index, uint32_t commit) {
  const Verdict& verdict = index.verdict(commit);
  const CommitShape& shape = index.history().commits()[commit].shape;
  const int functions = shape.edited_functions + (shape.added_functions / 2);
  double trust = trust_in(verdict);
  if (functions > 3) trust *= 0.8;
  if (functions > 8) trust *= 0.7;
  if (functions > 20) trust *= 0.7;
  // A revert often undoes a feature rather than a bug, so it counts for less.
  if (verdict.level != Verdict::Declared && verdict.reverting != 0) trust *= 0.5;
  return trust;
}

}  // namespace

double trust_in(const Verdict& verdict) {
  return verdict.level == Verdict::Declared ? 1 : verdict.level == Verdict::Clear ? 0.9 : 0.7;
}

double trust_in(const Index& index, const FixEntry& entry, const PastFix& fix) {
  const Verdict::Level level = index.verdict(entry.commit).level;
  double trust = trust_in_commit(index, entry.commit);
  if (level != Verdict::Declared && index.kinds().of_path(fix.path) == FileKind::Example) trust *= 0.5;
  // An edit that adds a parameter is more often a feature than a fix.
  if (level != Verdict::Declared && changes_parameters(*fix.before, *fix.after)) trust *= 0.6;
  if (fix.edits.size() > 4) trust *= 0.9;
  return trust;
}

std::vector<RankedFix> nearest_fixes(const Knowledge& knowledge, const Function& function,
                                     std::span<const Range> statements, Retriever& retriever) {
  const Index& index = knowledge.index();
  std::vector<RankedFix> ranked;
  for (const Candidate& candidate : retriever.closest(query_for_fixes(knowledge, function, statements))) {
    const FixEntry& entry = index.entries()[candidate.entry];
    const bool may_apply = candidate.site_hits >= needed_site_hits(entry.site_terms);
    if (ranked.size() >= kClosestFixes &&
        (!may_apply || trust_in_commit(index, entry.commit) < kMinConfidence))
      continue;
    const std::shared_ptr<const PastFix> fix = index.past_fix(candidate.entry);
    const double trust = trust_in(index, entry, *fix);
    if (ranked.size() >= kClosestFixes &&
        (trust < kMinConfidence || !may_match(edits_of(*fix), function, statements)))
      continue;
    ranked.push_back({fix, &index.history().changes()[entry.change], trust});
  }
  return ranked;
}

void rank_fixes(const Function& function, std::vector<RankedFix>& ranked, Ranker& ranker) {
  std::vector<const Function*> sides;
  for (const RankedFix& proposed : ranked)
    sides.insert(sides.end(), {&*proposed.fix->before, &*proposed.fix->after});
  const std::vector<double> similarities = ranker.similarities(function, sides);
  for (size_t i = 0; i < ranked.size(); ++i) {
    ranked[i].buggy_similarity = similarities[2 * i];
    ranked[i].fixed_similarity = similarities[(2 * i) + 1];
  }
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const RankedFix& n) { return std::pair(n.buggy_similarity, n.trust); });
}

std::vector<Finding> find_known_bugs(const Knowledge& knowledge, const Place& place,
                                     std::span<const Range> written, std::span<const RankedFix> ranked,
                                     std::span<const FunctionChange> changes, const SiteFilter& lives_on) {
  const Function& target = *place.function;
  std::vector<Finding> findings;
  std::vector<const RankedFix*> reported;
  for (const RankedFix& proposed : ranked) {
    const PastFix& fix = *proposed.fix;
    if (proposed.trust < kMinConfidence || !may_match(edits_of(fix), target, written)) continue;
    const Match match = match_edits(edits_of(fix), target);
    if (!match.on_old_side()) continue;
    const double oversight = chance_of_oversight(match, target, changes);
    const std::vector<Range> reverted = reverted_parts(knowledge, proposed);
    const Site* best = nullptr;
    double confidence = 0;
    for (const Site& site : match.sites) {
      if (!touches(site, written) || !is_worth_showing(fix, match, site, reverted)) continue;
      const double value =
          proposed.trust * specificity(fix, site, target) * (0.3 + (0.7 * match.old_share)) * oversight;
      if (value <= confidence || value < kMinConfidence) continue;
      if (lives_on ? lives_on(proposed, site)
                   : !is_replaced(fix, site, target, changes) && is_introduced(fix, site, changes)) {
        best = &site;
        confidence = value;
      }
    }
    if (best == nullptr || (proposed.change != nullptr && knowledge.was_reverted(*proposed.change)) ||
        std::ranges::any_of(reported,
                            [&](const RankedFix* other) { return is_same_fix(*other, proposed); })) {
      continue;
    }
    Finding& finding = findings.emplace_back(
        Finding{.kind = Finding::KnownBug, .place = place, .confidence = confidence, .fix = *proposed.fix});
    finding.place.narrow_to(shown_statements(*best, target));
    if (reverted.empty()) finding.place.suggestion = carry_over(edits_of(fix), match, target, best);
    reported.push_back(&proposed);
  }
  return findings;
}

}  // namespace dejabug
