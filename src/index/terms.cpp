#include "index/terms.h"

#include <algorithm>

#include "base/hash.h"
#include "changes/tweak.h"

namespace dejabug {
namespace {

enum Salt : uint8_t { kSite = 1, kBody, kText, kEdit, kPhrase, kOfStatement, kOfName, kOfFunction };

Terms distinct(Terms terms) {
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

uint32_t phrase_term(const Function& function, const Token& name) {
  uint64_t hash = kPhrase;
  int taken = 0;
  for (const Token& token : std::span(function.tokens).subspan(&name - function.tokens.data())) {
    if (token.filler) continue;
    hash = mix(hash, token.key());
    if (++taken == 3) break;
  }
  return fold(hash);
}

template <class Visit>
void for_each_held_term(const Function& function, std::span<const Statement> statements, const Visit& visit) {
  for (const Statement& statement : statements) {
    if (statement.kind != Statement::End) visit(statement_term(statement));
    for (const Token& token : function.tokens_of(statement)) {
      if (token.role == Role::Name && !token.filler) visit(name_term(token));
    }
  }
}

}  // namespace

Terms site_terms(const Function& function, std::span<const Range> ranges, uint32_t reach) {
  Terms terms;
  const auto take = [&](uint32_t index) -> uint32_t {
    const Statement& statement = function.statements[index];
    if (statement.kind == Statement::End) return 0;
    terms.push_back(fold(mix(kSite, statement.key)));
    return 1;
  };
  for (const Range range : ranges) {
    for (uint32_t index = range.begin; index < range.end; ++index) take(index);
    for (uint32_t index = range.begin, taken = 0; index > 0 && taken < reach;) taken += take(--index);
    for (uint32_t index = range.end, taken = 0; index < function.statements.size() && taken < reach;)
      taken += take(index++);
  }
  return distinct(std::move(terms));
}

Terms fix_site_terms(const Function& before, std::span<const Edit> edits) {
  std::vector<Range> removed;
  for (const Edit& edit : edits) removed.push_back(edit.removed);
  return site_terms(before, removed, 1);
}

Terms body_terms(const Function& function) {
  Terms terms;
  for (const Statement& statement : function.statements) {
    if (statement.is_distinctive()) terms.push_back(fold(mix(kBody, statement.key)));
  }
  return distinct(std::move(terms));
}

uint32_t edit_term(const Function& before, const Function& after, std::string_view name) {
  // A difference of sums needs no diff, which could choose other statements in the other direction.
  const auto sum = [](const Function& function) {
    uint64_t total = 0;
    for (const Statement& statement : function.statements) total += mix(0, statement.key);
    return total;
  };
  const uint64_t net = sum(after) - sum(before);
  return fold(mix(hash_bytes(name, kEdit), net != 0 ? net : after.content - before.content));
}

uint32_t function_term(std::string_view path, std::string_view name) {
  return fold(hash_bytes(path, hash_bytes(name, kOfFunction)));
}

Terms text_terms(const Function& function) {
  Terms terms;
  uint64_t previous = 0;
  for (const Token& token : function.tokens) {
    if (token.role == Role::Syntax) continue;
    const uint64_t word = mix(kText, token.hash);
    terms.push_back(fold(word));
    terms.push_back(fold(mix(word, std::exchange(previous, token.hash))));
  }
  return distinct(std::move(terms));
}

Terms phrase_terms(const Function& function, std::span<const Range> ranges) {
  Terms terms;
  for (const Range range : ranges) {
    for (const Token* token : essential_tokens(function, range)) {
      if (token->role == Role::Name) terms.push_back(phrase_term(function, *token));
    }
  }
  return distinct(std::move(terms));
}

Terms fix_phrase_terms(const Function& before, const Function& after, std::span<const Edit> edits) {
  Terms terms;
  for (const Tweak& tweak : tweaks_of(before, after, edits)) {
    const auto name = std::ranges::find(tweak.phrase, Role::Name, &Token::role);
    if (name != tweak.phrase.end()) terms.push_back(phrase_term(before, **name));
  }
  return distinct(std::move(terms));
}

uint32_t statement_term(const Statement& statement) {
  return fold(mix(kOfStatement, statement.key));
}

uint32_t name_term(const Token& name) {
  return fold(mix(kOfName, name.hash));
}

uint32_t name_term(std::string_view name) {
  return fold(mix(kOfName, fold(hash_bytes(name))));
}

Terms terms_only_in(const Function& function, const Function* other) {
  std::span<const Statement> ours = function.statements;
  const std::span<const Statement> theirs =
      other != nullptr ? other->statements : std::span<const Statement>();
  // Two versions mostly differ in one place, so their common ends are passed over.
  const auto is_same = [](const Statement& a, const Statement& b) { return a.key == b.key; };
  ours = ours.subspan(std::ranges::mismatch(ours, theirs, is_same).in1 - ours.begin());
  ours = {ours.begin(),
          std::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend(), is_same).first.base()};
  Terms terms;
  for_each_held_term(function, ours, [&](uint32_t term) { terms.push_back(term); });
  terms = distinct(std::move(terms));
  if (other == nullptr || terms.empty()) return terms;
  Terms shared;
  for_each_held_term(*other, theirs, [&](uint32_t term) {
    if (std::ranges::binary_search(terms, term)) shared.push_back(term);
  });
  Terms only;
  std::ranges::set_difference(terms, distinct(std::move(shared)), std::back_inserter(only));
  return only;
}

}  // namespace dejabug
