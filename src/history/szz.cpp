#include "history/szz.h"

#include <algorithm>
#include <cmath>

namespace dejabug {
namespace {

constexpr double kAnchorWeight = 0.5;
constexpr double kFollowerWeight = 0.45;
constexpr uint32_t kMassEditFunctions = 10;
constexpr uint32_t kTracedPerEdit = 50;
// Exports give local times without a zone.
constexpr int64_t kZoneSlack = int64_t{14} * 3600;

bool covers(const Step& step, uint32_t statement) {
  return statement >= step.added_begin && statement < step.added_begin + step.added_size;
}

}  // namespace

Szz::Szz(const BlameSource& source) : source_(source), history_(source.history), ancestry_(history_) {}

bool Szz::passes_through(const Change& change, const Step& step) const {
  if (step.removed_size == 0) return false;
  const Verdict& verdict = source_.verdicts[change.commit];
  const bool is_mass_rename =
      step.kind == EditKind::Names && !verdict.is_fix() &&
      (verdict.refactoring != 0 ||
       history_.commits()[change.commit].shape.edited_functions >= kMassEditFunctions);
  return step.kind == EditKind::Wording || is_mass_rename || source_.passed_over.contains(change.commit);
}

// Moves the cursor to where its statement stood before the change; false if the change wrote it.
bool Szz::step_back(const Change& change, Cursor& cursor) const {
  const uint32_t generation = history_.commits()[change.commit].generation;
  const std::span<const Step> steps = history_.steps(change);
  for (const Step& step : steps) {
    if (step.moved_from == kNone || !covers(step, cursor.statement)) continue;
    const Change& source = history_.changes()[step.moved_from];
    cursor = {source.before, source.old_path, cursor.statement - step.added_begin + step.removed_begin,
              generation};
    return true;
  }
  if (change.before == kNone) return false;
  uint32_t statement = cursor.statement;
  for (const Step& step : steps) {
    if (step.moved_from != kNone || step.added_begin > cursor.statement) break;
    if (!covers(step, cursor.statement)) {
      statement = statement + step.removed_size - step.added_size;
    } else if (passes_through(change, step)) {
      statement =
          step.removed_begin + std::min<uint32_t>(cursor.statement - step.added_begin, step.removed_size - 1);
    } else {
      return false;
    }
  }
  cursor = {change.before, change.old_path, statement, generation};
  return true;
}

const Change* Szz::origin(Cursor cursor) const {
  while (const Change* change = ancestry_.producer(cursor.version, cursor.path, cursor.generation)) {
    if (step_back(*change, cursor)) continue;
    if (history_.parents(change->commit).size() < 2) {
      return history_.commits()[change->commit].shape.has(CommitShape::kBoundary) ? nullptr : change;
    }
    const auto from_other_parent = [&](const Change& other) {
      return other.after == change->after && other.path == change->path && step_back(other, cursor);
    };
    // Code that no parent has at this path may stand elsewhere in one, as after `git subtree add`.
    if (std::ranges::none_of(history_.changes_of(change->commit), from_other_parent))
      cursor.generation = history_.commits()[change->commit].generation;
  }
  return nullptr;
}

// For a merge, what the merged commits had to edit, but for their own work.
std::vector<Suspect> Szz::suspects(uint32_t fix) {
  std::vector<uint32_t> parts = history_.merged_by(fix);
  parts.push_back(fix);
  std::ranges::sort(parts);
  std::vector<Suspect> found;
  for (const uint32_t part : parts) add_suspects(part, source_.verdicts[fix].reported_at, found);
  std::erase_if(found, [&](const Suspect& suspect) {
    return std::ranges::binary_search(parts, history_.changes()[suspect.change].commit);
  });
  return found;
}

void Szz::add_suspects(uint32_t fix, int64_t reported_at, std::vector<Suspect>& found) {
  ancestry_.move_to(history_.parents(fix));
  const bool changes_behaviour = std::ranges::any_of(history_.changes_of(fix), &Change::changes_behaviour);
  for (const Change& change : history_.changes_of(fix)) {
    const auto trace = [&](uint32_t statement, double weight) {
      const Change* source =
          origin({change.before, change.old_path, statement, history_.commits()[fix].generation});
      if (source == nullptr ||
          (reported_at != 0 && history_.commits()[source->commit].time > reported_at + kZoneSlack))
        return;
      found.push_back({history_.number_of(*source), weight, history_.number_of(change), statement});
    };
    for (const Step& step : history_.steps(change)) {
      if (step.moved_from != kNone || (changes_behaviour && step.kind == EditKind::Wording)) continue;
      const uint32_t traced =
          step.removes_code != 0 ? std::min<uint32_t>(step.removed_size, kTracedPerEdit) : 0;
      for (uint32_t i = 0; i < traced; ++i) trace(step.removed_begin + i, 1.0 / traced);
      if (traced > 0) continue;
      // New code, such as a guard, was missing between two statements. Either may have needed it.
      trace(step.anchor, kAnchorWeight);
      if (step.removed_begin + 1U < history_.versions()[change.before].statements)
        trace(step.removed_begin, kFollowerWeight);
    }
  }
}

uint32_t Szz::inducing_commit(uint32_t fix) {
  std::map<uint32_t, double> weights;
  for (const Suspect& suspect : suspects(fix))
    weights[history_.changes()[suspect.change].commit] += suspect.weight;
  const auto standing = [&](uint32_t commit) { return std::lround(1000 * weights[commit]); };
  uint32_t best = kNone;
  for (const auto& [commit, weight] : weights) {
    if (best == kNone || standing(commit) > standing(best) ||
        (standing(commit) == standing(best) && history_.comes_before(best, commit)))
      best = commit;
  }
  return best;
}

std::map<uint32_t, uint32_t> first_fixes(const BlameSource& source, const Ancestry& ancestry) {
  Szz szz(source);
  std::map<uint32_t, uint32_t> fixes;
  for (uint32_t fix = 0; fix < source.history.commits().size(); ++fix) {
    const uint32_t inducing =
        ancestry.contains(fix) && source.verdicts[fix].is_fix() ? szz.inducing_commit(fix) : kNone;
    if (inducing == kNone) continue;
    uint32_t& first = fixes.try_emplace(inducing, fix).first->second;
    if (source.history.comes_before(fix, first)) first = fix;
  }
  return fixes;
}

}  // namespace dejabug
