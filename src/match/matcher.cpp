#include "match/matcher.h"

#include <algorithm>
#include <optional>

namespace dejabug {
namespace {

constexpr uint32_t kMaxEditWeight = 60;
constexpr uint32_t kGapReach = 16;

using Tokens = std::vector<const Token*>;

// A table is its values. Two with the same keys, such as the descriptions of two plug-ins, are no copies.
bool holds_same_values(const Function& a, const Function& b) {
  constexpr double kLeastShare = 0.8;
  const auto values_of = [](const Function& function) {
    std::vector<uint32_t> values;
    for (const Token& token : function.tokens) {
      if (token.role == Role::String || token.role == Role::Constant) values.push_back(token.hash);
    }
    std::ranges::sort(values);
    return values;
  };
  const std::vector<uint32_t> of_a = values_of(a);
  const std::vector<uint32_t> of_b = values_of(b);
  std::vector<uint32_t> shared;
  std::ranges::set_intersection(of_a, of_b, std::back_inserter(shared));
  return static_cast<double>(shared.size()) >=
         kLeastShare * static_cast<double>(std::max(of_a.size(), of_b.size()));
}

uint32_t weight_of(const Function& function, Range statements) {
  uint32_t weight = 0;
  for (uint32_t index = statements.begin; index < statements.end; ++index)
    weight += function.statements[index].weight;
  return weight;
}

double weight_of(const EditedFunction& source, const Edit& edit) {
  if (only_ends(source, edit)) return 0.5;
  return std::min(weight_of(source.before, edit.removed) + weight_of(source.after, edit.added),
                  kMaxEditWeight);
}

// The tokens, on both sides, that an edit changed or that stand next to a change.
TokenSet core_of(const EditedFunction& source, const Edit& edit) {
  const Tokens removed = essential_tokens(source.before, edit.removed);
  const Tokens added = essential_tokens(source.after, edit.added);
  TokenSet core;
  const auto include = [&](const Tokens& tokens, Range range) {
    for (size_t i = std::max(range.begin, 1U) - 1; i < std::min<size_t>(range.end + 1, tokens.size()); ++i)
      core.insert(tokens[i]);
  };
  for (const Hunk& hunk : diff(hashes_of(removed, &Token::hash), hashes_of(added, &Token::hash))) {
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
    const uint32_t weight = statement.weight;
    novel += weight;
    if (count_key(target, statement.key) >= has) present += weight;
  }
  return novel > 0 && 2 * present > novel;
}

// Whether other code stands in the gap that the edit filled, and may do the same job in other words.
bool gap_is_filled(const EditedFunction& source, const Edit& edit, const Function& target, const Site& site) {
  Range gap = target.all_statements();
  bool bounded_before = false;
  bool bounded_after = false;
  for (const auto& [index, at] : site.aligned) {
    if (index < edit.removed.begin) gap.begin = std::max(gap.begin, at + 1), bounded_before = true;
    if (index >= edit.removed.end) gap.end = std::min(gap.end, at), bounded_after = true;
  }
  if (!bounded_before) gap.begin = std::max<uint32_t>(site.statements.begin, kGapReach + 1) - kGapReach;
  if (!bounded_after) gap.end = std::min<uint32_t>(site.statements.end + kGapReach, gap.end);
  if (gap.begin >= gap.end) return false;
  absl::flat_hash_set<uint32_t> wanted;
  for (const Token* token : essential_tokens(source.after, edit.added)) {
    const Token* bound = site.counterpart(token->hash);
    if (token->role != Role::Syntax) wanted.insert((bound == nullptr ? token : bound)->hash);
  }
  const size_t all = wanted.size();
  for (const Token* token : essential_tokens(target, gap)) wanted.erase(token->hash);
  return 3 * (all - wanted.size()) >= std::max<size_t>(all, 1);
}

// Whether the added code uses a nearby variable that has no counterpart in the target.
bool lacks_variable(const EditedFunction& source, const Edit& edit, const Site& site) {
  constexpr uint32_t kReach = 3;
  const Range around = {edit.removed.begin - std::min(edit.removed.begin, kReach),
                        std::min<uint32_t>(edit.removed.end + kReach, source.before.statements.size())};
  const Tokens nearby = essential_tokens(source.before, around);
  return std::ranges::any_of(essential_tokens(source.after, edit.added), [&](const Token* token) {
    return token->role == Role::Local && site.counterpart(token->hash) == nullptr &&
           std::ranges::find(nearby, token->hash, &Token::hash) != nearby.end();
  });
}

bool resembles_new_code(const EditedFunction& source, const Edit& edit, const TokenSet& core,
                        const Function& target, const Site& site) {
  const uint32_t at = site.statements.begin;
  return !edit.added.empty() && at + edit.added.size() <= target.statements.size() &&
         Aligner(source.after, edit.added, core, target, Tolerance::Tokens)
                 .site_at(at)
                 .value_or(site)
                 .evidence > site.evidence;
}

std::vector<Site> old_sites(const EditedFunction& source, const Edit& edit, const TokenSet& core,
                            const Function& target, Tolerance tolerance) {
  std::vector<Site> sites = Aligner(source.before, edit.removed, core, target, tolerance).sites();
  std::erase_if(sites, [&](const Site& site) {
    if (site.adjacent < 2 && lacks_variable(source, edit, site)) return true;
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

Match match_edits(const EditedFunction& source, const Function& target, Tolerance tolerance) {
  const bool has_table = source.before.kind == Function::Data || target.kind == Function::Data;
  if (has_table && !holds_same_values(source.before, target)) return {};
  Match match;
  double total = 0;
  for (const Edit& edit : source.edits) total += weight_of(source, edit);
  double missed = 0;
  for (uint32_t index = 0; index < source.edits.size(); ++index) {
    const Edit& edit = source.edits[index];
    const double weight = weight_of(source, edit);
    if (total - missed < total / 2) return {};
    missed += weight;
    const TokenSet core = core_of(source, edit);
    std::vector<Site> sites = old_sites(source, edit, core, target, tolerance);
    if (!sites.empty()) {
      // If the fixed function still has this pattern elsewhere, the pattern alone is not the bug.
      const std::vector<Site> decoys = old_sites(source, edit, core, source.after, Tolerance::Names);
      std::erase_if(sites, [&](const Site& site) {
        return !decoys.empty() && site.evidence <= decoys.front().evidence;
      });
    }
    // A statement that only resembles the old one may resemble the new one more.
    if (!sites.empty() && !sites.front().same_shape &&
        resembles_new_code(source, edit, core, target, sites.front()))
      sites.clear();
    const bool whole_old_code =
        !sites.empty() && sites.front().adjacent == 2 && sites.front().same_shape && !edit.removed.empty();
    if (!whole_old_code && has_added_code(source, edit, target)) {
      match.new_share += weight;
    } else if (!sites.empty()) {
      match.old_share += weight;
      missed -= weight;
      if (!only_ends(source, edit) || source.edits.size() <= 2)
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
