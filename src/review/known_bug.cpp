#include "review/known_bug.h"

#include <algorithm>
#include <cmath>

#include "match/matcher.h"
#include "match/suggestion.h"

namespace dejabug {
namespace {

constexpr size_t kClosestNeighbours = 4;
// About four ordinary statements.
constexpr double kAmpleEvidence = 50;
constexpr double kLeastEvidence = 20;
constexpr double kMinConfidence = 0.5;

EditedFunction edits_of(const Lesson& lesson) {
  return {*lesson.before, *lesson.after, lesson.edits};
}

// From 0 to 1: how unlikely the agreement is to be chance.
double specificity(const Lesson& lesson, const Site& site, const Function& target) {
  const double full = full_evidence(edits_of(lesson), site.edit);
  const double share = std::min(site.evidence / std::max(full, 1.0), 1.0);
  const bool same_name = lesson.before->short_name() == target.short_name();
  if (site.evidence < kLeastEvidence && !(same_name && share > 0.6)) return 0;
  const double amount = std::min(site.evidence / (2 * kAmpleEvidence), 1.0);
  // Code that was removed is evidence in itself; a gap is only as telling as the code around it.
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

// A fix that goes while its function, or much else, is reworked has more often been replaced than forgotten.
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
bool is_introduced(const Lesson& lesson, const Site& site, std::span<const FunctionChange> changes) {
  const EditedFunction source = {*lesson.before, *lesson.after,
                                 std::span(lesson.edits).subspan(site.edit, 1)};
  const auto instances = [&](const PlacedFunction& function) {
    const auto holds = [&](const auto& pair) {
      const Statement& statement = lesson.before->statements[pair.first];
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
bool is_replaced(const Lesson& lesson, const Site& site, const Function& target,
                 std::span<const FunctionChange> changes) {
  const FunctionChange* own = change_of(target, changes);
  if (own == nullptr || !own->before) return false;
  const Range added = lesson.edits[site.edit].added;
  const auto is_of_fix = [&](const Statement& statement) {
    const auto fixed = std::span(lesson.after->statements).subspan(added.begin, added.size());
    return std::ranges::find(fixed, statement.key, &Statement::key) != fixed.end() &&
           std::ranges::find(lesson.before->statements, statement.key, &Statement::key) ==
               lesson.before->statements.end();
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
  // Undoing a fix writes what the fix removed and no more.
  return std::ranges::any_of(own->edits, [&](const Edit& edit) {
    const bool at_site = edit.added.begin <= site.statements.end && site.statements.begin <= edit.added.end;
    const auto old_code = std::span(own->before->statements).subspan(edit.removed.begin, edit.removed.size());
    const auto is_other_code = [&](const Statement& statement) {
      return !is_trace(target, statement) &&
             std::ranges::find(lesson.before->statements, statement.key, &Statement::key) ==
                 lesson.before->statements.end();
    };
    return at_site && !old_code.empty() &&
           std::ranges::any_of(std::span(target.statements).subspan(edit.added.begin, edit.added.size()),
                               is_other_code);
  });
}

// As when a fix was cherry-picked to a branch that was then merged.
bool is_same_fix(const Neighbour& a, const Neighbour& b) {
  if (a.fix.commit.id == b.fix.commit.id) return true;
  const auto identity = [](const Lesson& lesson) {
    return std::pair(lesson.before->name,
                     edit_hashes({.before = lesson.before, .after = lesson.after, .edits = lesson.edits}));
  };
  return identity(*a.lesson) == identity(*b.lesson);
}

// A fix that edits many functions carries edits that only accompany it.
double trust_in_commit(const Index& index, uint32_t commit) {
  const Verdict& verdict = index.verdict(commit);
  const CommitShape& shape = index.history().commits()[commit].shape;
  const int functions = shape.edited_functions + (shape.added_functions / 2);
  double trust = trust_in(verdict);
  if (functions > 3) trust *= 0.8;
  if (functions > 8) trust *= 0.7;
  if (functions > 20) trust *= 0.7;
  // To take a change back is as often a change of mind.
  if (verdict.level != Verdict::Declared && verdict.reverting != 0) trust *= 0.5;
  return trust;
}

}  // namespace

double trust_in(const Verdict& verdict) {
  return verdict.level == Verdict::Declared ? 1 : verdict.level == Verdict::Clear ? 0.9 : 0.7;
}

double trust_in(const Index& index, const Document& document, const Lesson& lesson) {
  const Verdict::Level level = index.verdict(document.commit).level;
  double trust = trust_in_commit(index, document.commit);
  if (level != Verdict::Declared && is_example_path(lesson.path)) trust *= 0.5;
  // A new parameter marks a new feature.
  if (level != Verdict::Declared && changes_parameters(*lesson.before, *lesson.after)) trust *= 0.6;
  if (lesson.edits.size() > 4) trust *= 0.9;
  return trust;
}

std::vector<Neighbour> nearest_fixes(const Knowledge& knowledge, const Function& function,
                                     std::span<const Range> statements, Retriever& retriever) {
  const Index& index = knowledge.index();
  std::vector<Neighbour> neighbours;
  for (const Candidate& candidate : retriever.closest(query_for_fixes(knowledge, function, statements))) {
    const Document& document = index.documents()[candidate.document];
    const bool may_apply = candidate.site_hits >= needed_site_hits(document.site_terms);
    if (neighbours.size() >= kClosestNeighbours &&
        (!may_apply || trust_in_commit(index, document.commit) < kMinConfidence))
      continue;
    const std::shared_ptr<const Lesson> lesson = index.lesson(candidate.document);
    const double trust = trust_in(index, document, *lesson);
    if (neighbours.size() >= kClosestNeighbours &&
        (trust < kMinConfidence || !may_match(edits_of(*lesson), function, statements)))
      continue;
    neighbours.push_back(
        {lesson,
         {{.id = index.history().id(document.commit)}, lesson->path, lesson->before, lesson->after},
         &index.history().changes()[document.change],
         trust});
  }
  return neighbours;
}

void rank_neighbours(const Function& function, std::vector<Neighbour>& neighbours, Ranker& ranker) {
  std::vector<const Function*> sides;
  for (const Neighbour& neighbour : neighbours)
    sides.insert(sides.end(), {&*neighbour.lesson->before, &*neighbour.lesson->after});
  const std::vector<double> similarities = ranker.similarities(function, sides);
  for (size_t i = 0; i < neighbours.size(); ++i) {
    neighbours[i].buggy_similarity = similarities[2 * i];
    neighbours[i].fixed_similarity = similarities[(2 * i) + 1];
  }
  std::ranges::stable_sort(neighbours, std::greater(),
                           [](const Neighbour& n) { return std::pair(n.buggy_similarity, n.trust); });
}

std::vector<Finding> find_known_bugs(const Knowledge& knowledge, const Place& place,
                                     std::span<const Range> written, std::span<const Neighbour> neighbours,
                                     std::span<const FunctionChange> changes, const SiteFilter& lives_on) {
  const Function& target = *place.function;
  std::vector<Finding> findings;
  std::vector<const Neighbour*> reported;
  for (const Neighbour& neighbour : neighbours) {
    const Lesson& lesson = *neighbour.lesson;
    if (neighbour.trust < kMinConfidence || !may_match(edits_of(lesson), target, written)) continue;
    const Match match = match_edits(edits_of(lesson), target);
    if (!match.on_old_side()) continue;
    const double oversight = chance_of_oversight(match, target, changes);
    const Site* best = nullptr;
    double confidence = 0;
    for (const Site& site : match.sites) {
      const Edit& edit = lesson.edits[site.edit];
      if (!touches(site, written) || (site.evidence < match.evidence && only_ends(edits_of(lesson), edit)))
        continue;
      const double value =
          neighbour.trust * specificity(lesson, site, target) * (0.3 + (0.7 * match.old_share)) * oversight;
      if (value <= confidence || value < kMinConfidence) continue;
      if (lives_on ? lives_on(neighbour, site)
                   : !is_replaced(lesson, site, target, changes) && is_introduced(lesson, site, changes)) {
        best = &site;
        confidence = value;
      }
    }
    if (best == nullptr || (neighbour.change != nullptr && knowledge.was_reverted(*neighbour.change)) ||
        std::ranges::any_of(reported,
                            [&](const Neighbour* other) { return is_same_fix(*other, neighbour); })) {
      continue;
    }
    Finding& finding = findings.emplace_back(
        Finding{.kind = Finding::KnownBug, .place = place, .confidence = confidence, .fix = neighbour.fix});
    finding.place.narrow_to(shown_statements(*best, target));
    finding.place.suggestion = carry_over(edits_of(lesson), match, target, best);
    reported.push_back(&neighbour);
  }
  return findings;
}

}  // namespace dejabug
