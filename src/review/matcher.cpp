#include "review/matcher.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <optional>

namespace dejabug {
namespace {

constexpr int kContextStatements = 8;
constexpr int kMaxMisses = 3;
constexpr int kMaxGap = 16;
constexpr double kGapDiscount = 0.75;
constexpr uint32_t kMaxEditWeight = 60;
constexpr size_t kMaxPlaces = 200;

using Tokens = std::vector<const Token*>;

Tokens tokens_at(const Function& function, uint32_t statement) {
  return essential_tokens(function, {statement, statement + 1});
}

uint32_t weight_of(const Function& function, Range statements) {
  uint32_t weight = 0;
  for (uint32_t index = statements.begin; index < statements.end; ++index)
    weight += weight_of(function, function.statements[index]);
  return weight;
}

// Aligns one range of a function, and the code around it, with a target.
class Aligner {
 public:
  // `core` holds the tokens that the edit changed, which a near copy must share.
  Aligner(const Function& source, Range range, const absl::flat_hash_set<const Token*>& core,
          const Function& target)
      : source_(source), range_(range), core_(core), target_(target) {}

  // Best first, without two that rest on the same code.
  std::vector<Site> sites() const {
    std::vector<Site> found;
    for (uint32_t at = 0; at + range_.size() <= target_.statements.size() && found.size() < kMaxPlaces;
         ++at) {
      if (!may_fit(at)) continue;
      if (std::optional<Site> site = site_at(at)) found.push_back(std::move(*site));
    }
    std::ranges::stable_sort(found, std::greater(), &Site::evidence);
    std::vector<Site> distinct;
    for (Site& site : found) {
      const auto overlaps = [&](const Site& better) {
        return std::ranges::find_first_of(site.aligned, better.aligned) != site.aligned.end();
      };
      if (std::ranges::none_of(distinct, overlaps)) distinct.push_back(std::move(site));
    }
    return distinct;
  }

  std::optional<Site> site_at(uint32_t at) const {
    Site site{.statements = {at, at + range_.size()}};
    extend(site, range_.end, site.statements.end, 1);
    extend(site, int64_t{range_.begin} - 1, int64_t{at} - 1, -1);
    for (uint32_t i = 0; i < range_.size(); ++i) {
      const Agreement agreement = compare(range_.begin + i, at + i, site);
      if (agreement.conflicts || agreement.misses_core || agreement.share < 0.6) return std::nullopt;
      site.exact &= agreement.share == 1;
      site.evidence += agreement.weight;
      site.aligned.emplace_back(range_.begin + i, at + i);
    }
    return site;
  }

 private:
  struct Agreement {
    double weight = 0;
    double share = 1;
    bool conflicts = false;  // A local stands for another one than in the code around.
    bool misses_core = false;
  };

  bool same_shape(int64_t index, int64_t at) const {
    return index >= 0 && index < std::ssize(source_.statements) && at >= 0 &&
           at < std::ssize(target_.statements) &&
           source_.statements[index].shape == target_.statements[at].shape;
  }

  bool may_fit(uint32_t at) const {
    if (range_.empty())
      return at > 0 && (same_shape(int64_t{range_.begin} - 1, at - 1) || same_shape(range_.begin, at));
    for (uint32_t i = 0; i < range_.size(); ++i) {
      if (!same_shape(range_.begin + i, at + i)) return false;
    }
    return true;
  }

  // Of two statements with the same shape. Notes in the site which names correspond.
  Agreement compare(uint32_t index, uint32_t at, Site& site) const {
    const Tokens ours = tokens_at(source_, index);
    const Tokens theirs = tokens_at(target_, at);
    const double whole = weight_of(source_, source_.statements[index]);
    Agreement agreement{.weight = whole};
    for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
      if (ours[i]->role == Role::Syntax) continue;
      const auto [bound, is_new] = site.names.try_emplace(ours[i]->hash, theirs[i] - target_.tokens.data());
      const bool is_local = ours[i]->role == Role::Local;
      if (is_local && theirs[i]->role == Role::Local) {
        agreement.conflicts |= target_.tokens[bound->second].hash != theirs[i]->hash;
      } else if (ours[i]->key() != theirs[i]->key()) {
        agreement.weight -= is_local || ours[i]->role == Role::Primitive ? 1 : 4;
        agreement.misses_core |= core_.contains(ours[i]);
      }
    }
    if (whole > 0) agreement.share = agreement.weight / whole;
    return agreement;
  }

  // How many statements of the target to pass before one agrees with `index`; negative if none does.
  int gap_before(int64_t index, int64_t at, int direction) const {
    const Statement& statement = source_.statements[index];
    const int reach = weight_of(source_, statement) >= 5 ? kMaxGap : 0;
    for (int64_t gap = 0; gap <= reach; ++gap) {
      const int64_t other = at + (gap * direction);
      if (same_shape(index, other) && target_.statements[other].key == statement.key)
        return static_cast<int>(gap);
    }
    return same_shape(index, at) ? 0 : -1;
  }

  void extend(Site& site, int64_t index, int64_t at, int direction) const {
    const auto inside = [](const Function& function, int64_t i) {
      return i >= 0 && i < std::ssize(function.statements);
    };
    if (!inside(source_, index) && !inside(target_, at)) ++site.adjacent;
    double factor = 1;
    int misses = 0;
    for (int taken = 0; taken < kContextStatements && misses < kMaxMisses && inside(source_, index);
         index += direction) {
      const int gap = gap_before(index, at, direction);
      if (gap != 0) factor *= kGapDiscount;
      if (gap < 0) {
        ++misses;
        continue;
      }
      at += int64_t{gap} * direction;
      const Agreement agreement = compare(index, at, site);
      const double trust = agreement.share == 1 && !agreement.conflicts ? 1 : agreement.share / 2;
      site.evidence += factor * trust * std::max(agreement.weight, 1.0);
      site.adjacent += static_cast<uint32_t>(taken == 0 && factor == 1);
      site.aligned.emplace_back(index, at);
      at += direction;
      ++taken;
    }
  }

  const Function& source_;
  Range range_;
  const absl::flat_hash_set<const Token*>& core_;
  const Function& target_;
};

// The tokens, on both sides, that an edit changed or that stand next to a change.
absl::flat_hash_set<const Token*> core_of(const EditedFunction& source, const Edit& edit) {
  const Tokens removed = essential_tokens(source.before, edit.removed);
  const Tokens added = essential_tokens(source.after, edit.added);
  const auto keys = [](const Tokens& tokens) {
    std::vector<uint32_t> hashes;
    for (const Token* token : tokens) hashes.push_back(token->hash);
    return hashes;
  };
  absl::flat_hash_set<const Token*> core;
  const auto include = [&](const Tokens& tokens, Range range) {
    for (size_t i = std::max(range.begin, 1U) - 1; i < std::min<size_t>(range.end + 1, tokens.size()); ++i)
      core.insert(tokens[i]);
  };
  for (const Hunk& hunk : diff(keys(removed), keys(added))) {
    include(removed, hunk.removed);
    include(added, hunk.added);
  }
  return core;
}

size_t count_key(const Function& function, uint32_t key) {
  return std::ranges::count(function.statements, key, &Statement::key);
}

// Whether the target has the statements that the edit brought in, wherever it has them.
bool has_added_code(const EditedFunction& source, const Edit& edit, const Function& target) {
  uint32_t novel = 0;
  uint32_t present = 0;
  for (uint32_t index = edit.added.begin; index < edit.added.end; ++index) {
    const Statement& statement = source.after.statements[index];
    const size_t had = count_key(source.before, statement.key);
    const size_t has = count_key(source.after, statement.key);
    if (statement.kind == Statement::End || has <= had) continue;
    const uint32_t weight = weight_of(source.after, statement);
    novel += weight;
    if (count_key(target, statement.key) >= has) present += weight;
  }
  return novel > 0 && 2 * present > novel;
}

// Whether other code stands in the gap that the edit filled, and may do the same job in other words.
bool gap_is_filled(const EditedFunction& source, const Edit& edit, const Function& target, const Site& site) {
  Range gap = {0, static_cast<uint32_t>(target.statements.size())};
  bool bounded_before = false;
  bool bounded_after = false;
  for (const auto& [index, at] : site.aligned) {
    if (index < edit.removed.begin) gap.begin = std::max(gap.begin, at + 1), bounded_before = true;
    if (index >= edit.removed.end) gap.end = std::min(gap.end, at), bounded_after = true;
  }
  if (!bounded_before) gap.begin = std::max<uint32_t>(site.statements.begin, kMaxGap + 1) - kMaxGap;
  if (!bounded_after) gap.end = std::min<uint32_t>(site.statements.end + kMaxGap, gap.end);
  if (gap.begin >= gap.end) return false;
  absl::flat_hash_set<uint32_t> wanted;
  for (const Token* token : essential_tokens(source.after, edit.added)) {
    const auto bound = site.names.find(token->hash);
    if (token->role != Role::Syntax)
      wanted.insert(bound == site.names.end() ? token->hash : target.tokens[bound->second].hash);
  }
  const size_t all = wanted.size();
  for (const Token* token : essential_tokens(target, gap)) wanted.erase(token->hash);
  return 3 * (all - wanted.size()) >= std::max<size_t>(all, 1);
}

std::vector<Site> old_sites(const EditedFunction& source, const Edit& edit,
                            const absl::flat_hash_set<const Token*>& core, const Function& target) {
  std::vector<Site> sites = Aligner(source.before, edit.removed, core, target).sites();
  std::erase_if(sites, [&](const Site& site) {
    if (edit.removed.empty())
      return site.adjacent == 0 || (site.adjacent < 2 && gap_is_filled(source, edit, target, site));
    return site.adjacent == 0 && edit.added.empty();
  });
  return sites;
}

}  // namespace

bool only_ends(const EditedFunction& source, const Edit& edit) {
  const auto all_ends = [](const Function& function, Range range) {
    return std::ranges::all_of(std::span(function.statements).subspan(range.begin, range.size()),
                               [](const Statement& statement) { return statement.kind == Statement::End; });
  };
  return all_ends(source.before, edit.removed) && all_ends(source.after, edit.added);
}

Range shown_statements(const Site& site, const Function& target) {
  if (!target.token_range(site.statements).empty()) return site.statements;
  uint32_t index = std::min<uint32_t>(site.statements.begin, target.statements.size() - 1);
  while (index > 0 && target.statements[index].kind == Statement::End) --index;
  return {index, index + 1};
}

double full_evidence(const EditedFunction& source, uint32_t edit) {
  const Range removed = source.edits[edit].removed;
  const absl::flat_hash_set<const Token*> no_core;
  const std::optional<Site> site =
      Aligner(source.before, removed, no_core, source.before).site_at(removed.begin);
  return site ? site->evidence : 0;
}

Match match_edits(const EditedFunction& source, const Function& target) {
  Match match;
  double total = 0;
  for (uint32_t index = 0; index < source.edits.size(); ++index) {
    const Edit& edit = source.edits[index];
    const bool is_structural = only_ends(source, edit);
    const double weight =
        is_structural ? 0.5
                      : std::min(weight_of(source.before, edit.removed) + weight_of(source.after, edit.added),
                                 kMaxEditWeight);
    total += weight;
    const absl::flat_hash_set<const Token*> core = core_of(source, edit);
    std::vector<Site> sites = old_sites(source, edit, core, target);
    if (!sites.empty()) {
      // What the edit left in its own function is not what it was about.
      const std::vector<Site> decoys = old_sites(source, edit, core, source.after);
      std::erase_if(sites, [&](const Site& site) {
        return !decoys.empty() && site.evidence <= decoys.front().evidence;
      });
    }
    const bool whole_old_code = !sites.empty() && sites.front().adjacent == 2 && !edit.removed.empty();
    if (!whole_old_code && has_added_code(source, edit, target)) {
      match.new_share += weight;
    } else if (!sites.empty()) {
      match.old_share += weight;
      if (!is_structural || source.edits.size() <= 2)
        match.evidence = std::max(match.evidence, sites.front().evidence);
      for (Site& site : sites) {
        site.edit = index;
        match.sites.push_back(std::move(site));
      }
    }
  }
  if (total > 0) {
    match.old_share /= total;
    match.new_share /= total;
  }
  return match;
}

}  // namespace dejabug
