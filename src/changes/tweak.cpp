#include "changes/tweak.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "base/hash.h"

namespace dejabug {
namespace {

constexpr double kLeastLikeness = 0.45;
// Past so many pairs of statements, an edit is a rewrite.
constexpr size_t kMaxComparisons = 400;
constexpr size_t kMaxTermsOfRun = 12;

using Statements = std::vector<uint32_t>;
using Pairs = std::vector<std::pair<uint32_t, uint32_t>>;

bool is_name(const Token* token) {
  return token->role == Role::Name;
}

Statements telling_statements(const Function& function, Range range, const Edit& edit) {
  Statements found;
  for (uint32_t index = range.begin; index < range.end; ++index) {
    const Statement& statement = function.statements[index];
    if (statement.kind != Statement::End && statement.weight > 0 &&
        !(edit.matters() && is_trace(function, statement)))
      found.push_back(index);
  }
  return found;
}

// The pairs, in order, whose likeness adds up to most.
Pairs pair_statements(const Function& before, const Statements& removed, const Function& after,
                      const Statements& added) {
  if (removed.size() * added.size() > kMaxComparisons) return {};
  const size_t width = added.size() + 1;
  std::vector<double> best((removed.size() + 1) * width);
  for (size_t r = removed.size(); r-- > 0;) {
    for (size_t a = added.size(); a-- > 0;) {
      const double alike = likeness(before, removed[r], after, added[a]);
      const bool is_pair =
          alike >= kLeastLikeness || before.statements[removed[r]].shape == after.statements[added[a]].shape;
      best[(r * width) + a] = std::max({best[((r + 1) * width) + a], best[(r * width) + a + 1],
                                        is_pair ? alike + best[((r + 1) * width) + a + 1] : 0});
    }
  }
  Pairs pairs;
  for (size_t r = 0, a = 0; r < removed.size() && a < added.size();) {
    if (best[(r * width) + a] == best[((r + 1) * width) + a]) {
      ++r;
    } else if (best[(r * width) + a] == best[(r * width) + a + 1]) {
      ++a;
    } else {
      pairs.emplace_back(removed[r++], added[a++]);
    }
  }
  return pairs;
}

uint32_t sum_of(const TokenList& tokens) {
  uint32_t sum = 0;
  for (const Token* token : tokens) sum += fold(mix(0, token->key()));
  return sum;
}

uint32_t identity_of(uint32_t gone, uint32_t novel) {
  return fold(mix(mix(1, gone), novel));
}

// Siblings word their messages differently, so strings do not count.
uint32_t loose_key(const Function& function, uint32_t statement) {
  uint64_t key = 0;
  for (const Token& token : function.tokens_of(function.statements[statement])) {
    const bool is_message =
        token.role == Role::String && function.spelling(token).find(' ') != std::string::npos;
    if (!token.filler) key = mix(key, is_message ? 2 : token.key());
  }
  return fold(mix(key, 0));
}

// The position of the name whose call holds the token at `at`, or which that token is; else kNone.
uint32_t call_around(const Function& function, const TokenList& tokens, Range changed) {
  if (changed.size() == 1 && is_callee(function, *tokens[changed.begin])) return changed.begin;
  int depth = 0;
  for (uint32_t at = changed.begin; at-- > 1;) {
    const std::string_view spelling = function.spelling(*tokens[at]);
    depth += static_cast<int>(spelling == ")") - static_cast<int>(spelling == "(");
    if (depth >= 0) continue;
    if (is_name(tokens[at - 1])) return at - 1;
    depth = 0;
  }
  return kNone;
}

TokenList phrase_around(const TokenList& tokens, Range changed) {
  const auto size = static_cast<uint32_t>(tokens.size());
  Range phrase = {std::max(changed.begin, 1U) - 1, std::min(changed.end + 1, size)};
  const auto part = [&] { return std::span(tokens).subspan(phrase.begin, phrase.size()); };
  while (phrase.size() < size && (phrase.size() < 3 || std::ranges::none_of(part(), is_name))) {
    const bool name_follows = phrase.end < size && is_name(tokens[phrase.end]);
    if (phrase.begin == 0 || name_follows) {
      ++phrase.end;
    } else {
      --phrase.begin;
    }
  }
  return {part().begin(), part().end()};
}

Tweak changed_statement(const Function& before, uint32_t old_index, const Function& after,
                        uint32_t new_index) {
  Tweak tweak{.removed = {old_index, old_index + 1},
              .added = {new_index, new_index + 1},
              .old_lead = old_index,
              .new_lead = new_index};
  const TokenList old_tokens = essential_tokens(before, tweak.removed);
  const TokenList new_tokens = essential_tokens(after, tweak.added);
  // Which local stands where counts only if nothing else changed.
  const std::vector<Hunk> hunks =
      before.statements[old_index].key == after.statements[new_index].key
          ? diff(hashes_of(old_tokens, &Token::hash), hashes_of(new_tokens, &Token::hash))
          : diff(hashes_of(old_tokens, &Token::key), hashes_of(new_tokens, &Token::key));
  if (hunks.empty()) return tweak;
  for (const Hunk& hunk : hunks) {
    tweak.gone.insert(tweak.gone.end(), old_tokens.begin() + hunk.removed.begin,
                      old_tokens.begin() + hunk.removed.end);
    tweak.novel.insert(tweak.novel.end(), new_tokens.begin() + hunk.added.begin,
                       new_tokens.begin() + hunk.added.end);
  }
  const Range changed = {hunks.front().removed.begin, hunks.back().removed.end};
  tweak.phrase = phrase_around(old_tokens, changed);
  if (const uint32_t call = call_around(before, old_tokens, hunks.front().removed); call != kNone)
    tweak.callee = old_tokens[call];
  tweak.identity = identity_of(sum_of(tweak.gone), sum_of(tweak.novel));
  tweak.pattern = tweak.identity;
  tweak.reverse = identity_of(sum_of(tweak.novel), sum_of(tweak.gone));
  if (std::ranges::none_of(tweak.gone, is_name) && std::ranges::none_of(tweak.novel, is_name)) {
    const auto name = std::ranges::find_if(tweak.phrase, is_name);
    const uint32_t place = name != tweak.phrase.end() ? (*name)->hash : 0;
    tweak.pattern = fold(mix(tweak.identity, place));
    tweak.reverse = fold(mix(tweak.reverse, place));
  }
  return tweak;
}

uint32_t lead_of(const Function& function, std::span<const uint32_t> run, TokenList& tokens) {
  for (const uint32_t index : run)
    std::ranges::copy(essential_tokens(function, {index, index + 1}), std::back_inserter(tokens));
  run = run.first(std::min(run.size(), kMaxTermsOfRun));
  const auto distinctive =
      std::ranges::find_if(run, [&](uint32_t index) { return function.statements[index].is_distinctive(); });
  return distinctive != run.end() ? *distinctive : run.empty() ? kNone : run.front();
}

Tweak unpaired_statements(const Function& before, std::span<const uint32_t> removed, const Function& after,
                          std::span<const uint32_t> added, const Hunk& gap) {
  const auto range_of = [](std::span<const uint32_t> run, uint32_t otherwise) {
    return run.empty() ? Range{otherwise, otherwise} : Range{run.front(), run.back() + 1};
  };
  Tweak tweak{.kind = removed.empty() ? Tweak::Inserted : Tweak::Replaced,
              .removed = range_of(removed, gap.removed.begin),
              .added = range_of(added, gap.added.begin)};
  tweak.old_lead = lead_of(before, removed, tweak.gone);
  tweak.new_lead = lead_of(after, added, tweak.novel);
  const uint32_t key = added.empty() ? loose_key(before, tweak.old_lead) : loose_key(after, tweak.new_lead);
  tweak.identity = tweak.pattern = added.empty() ? identity_of(key, 0) : identity_of(0, key);
  tweak.reverse = added.empty() ? identity_of(0, key) : identity_of(key, 0);
  return tweak;
}

}  // namespace

bool is_callee(const Function& function, const Token& token) {
  return token.role == Role::Name && &token != &function.tokens.back() &&
         function.spelling(*std::next(&token)) == "(";
}

double likeness(const Function& a, uint32_t in_a, const Function& b, uint32_t in_b) {
  const auto keys_of = [](const Function& function, uint32_t index) {
    absl::InlinedVector<std::pair<uint32_t, uint32_t>, 48> keys;
    for (const Token& token : function.tokens_of(function.statements[index])) {
      if (!token.filler) keys.emplace_back(token.key(), token.weight());
    }
    std::ranges::sort(keys);
    return keys;
  };
  decltype(keys_of(a, in_a)) shared;
  std::ranges::set_intersection(keys_of(a, in_a), keys_of(b, in_b), std::back_inserter(shared));
  double weight = 0;
  for (const auto& [key, its_weight] : shared) weight += its_weight;
  return 2 * weight / std::max(a.statements[in_a].weight + b.statements[in_b].weight, 1U);
}

std::vector<Tweak> tweaks_of(const Function& before, const Function& after, std::span<const Edit> edits) {
  std::vector<Tweak> tweaks;
  for (uint32_t number = 0; number < edits.size(); ++number) {
    const Edit& edit = edits[number];
    const Statements removed = telling_statements(before, edit.removed, edit);
    const Statements added = telling_statements(after, edit.added, edit);
    Pairs pairs = pair_statements(before, removed, after, added);
    pairs.emplace_back(edit.removed.end, edit.added.end);
    const auto within = [](const Statements& all, Range range) {
      return std::span(std::ranges::lower_bound(all, range.begin), std::ranges::lower_bound(all, range.end));
    };
    const auto keep = [&](Tweak tweak) {
      tweak.edit = number;
      if (!tweak.gone.empty() || !tweak.novel.empty()) tweaks.push_back(std::move(tweak));
    };
    Hunk gap = {edit.removed, edit.added};
    for (const auto& [old_index, new_index] : pairs) {
      gap.removed.end = old_index;
      gap.added.end = new_index;
      const auto gone = within(removed, gap.removed);
      const auto novel = within(added, gap.added);
      if (!gone.empty() || !novel.empty()) keep(unpaired_statements(before, gone, after, novel, gap));
      if (old_index < edit.removed.end) keep(changed_statement(before, old_index, after, new_index));
      gap.removed.begin = old_index + 1;
      gap.added.begin = new_index + 1;
    }
  }
  return tweaks;
}

std::vector<uint32_t> tweak_terms(const Function& before, const Function& after,
                                  std::span<const Edit> edits) {
  std::vector<uint32_t> terms;
  const auto each_key = [](const Function& function, Range range, const auto& visit) {
    for (uint32_t index = range.begin; index < std::min<size_t>(range.end, range.begin + kMaxTermsOfRun);
         ++index) {
      if (function.statements[index].is_distinctive()) visit(loose_key(function, index));
    }
  };
  for (const Tweak& tweak : tweaks_of(before, after, edits)) {
    terms.insert(terms.end(), {tweak.identity, tweak.pattern});
    if (tweak.kind == Tweak::Changed) continue;
    each_key(before, tweak.removed, [&](uint32_t key) { terms.push_back(identity_of(key, 0)); });
    each_key(after, tweak.added, [&](uint32_t key) { terms.push_back(identity_of(0, key)); });
  }
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

std::vector<Tweak> fewest_tweaks(std::vector<Tweak> tweaks) {
  constexpr size_t kMaxTweaks = 24;
  if (tweaks.size() <= kMaxTweaks) return tweaks;
  std::ranges::stable_sort(tweaks, {},
                           [](const Tweak& tweak) { return tweak.gone.size() + tweak.novel.size(); });
  tweaks.resize(kMaxTweaks);
  return tweaks;
}

}  // namespace dejabug
