// Whether the edited values come from, and go to, the same calls, fields and types. It follows each local
// by its name alone, which needs no model of any language's scopes.

#include <algorithm>

#include "base/text.h"
#include "detect/clues.h"

namespace dejabug {
namespace {

constexpr size_t kMaxLocals = 6;
constexpr uint32_t kUsesFollowed = 40;  // Statements.

using Hashes = std::vector<uint32_t>;

void add_names(const Function& function, Range tokens, Hashes& names) {
  for (const Token& token : std::span(function.tokens).subspan(tokens.begin, tokens.size())) {
    if (!token.filler && (token.role == Role::Name || token.role == Role::Primitive))
      names.push_back(token.hash);
  }
}

double overlap_of(Hashes a, Hashes b) {
  for (Hashes* list : {&a, &b}) {
    std::ranges::sort(*list);
    list->erase(std::ranges::unique(*list).begin(), list->end());
  }
  return a.empty() && b.empty()
             ? 1
             : 2.0 * static_cast<double>(common_part(a, b).size()) / static_cast<double>(a.size() + b.size());
}

// The tokens of one parameter of the header.
Range parameter_around(const Function& function, uint32_t token) {
  const auto is_bound = [&](uint32_t at) {
    return is_any(function.spelling(function.tokens[at]), {",", "(", ")"});
  };
  Range range = {token, token + 1};
  while (range.begin > 0 && !is_bound(range.begin - 1)) --range.begin;
  while (range.end < function.statements.front().tokens.end && !is_bound(range.end)) ++range.end;
  return range;
}

// The names in the local's declaration, and in its last assignment before the statement.
Hashes origin_of_local(const Function& function, uint32_t local, uint32_t statement) {
  Hashes names;
  bool is_assigned = false;
  for (uint32_t index = statement; index-- > 0;) {
    const Range tokens = function.statements[index].tokens;
    for (uint32_t at = tokens.begin; at < tokens.end; ++at) {
      const Token& token = function.tokens[at];
      if (token.hash != local || token.role != Role::Local) continue;
      const bool assigns = at + 1 < tokens.end && function.spelling(function.tokens[at + 1]) == "=";
      if (token.declares || (assigns && !std::exchange(is_assigned, true)))
        add_names(function, index == 0 ? parameter_around(function, at) : tokens, names);
      if (token.declares) return names;
    }
  }
  return names;
}

// The names in the next statements that use the local.
Hashes uses_of_local(const Function& function, uint32_t local, uint32_t statement) {
  constexpr int kUses = 3;
  Hashes names;
  int uses = 0;
  const uint32_t end = std::min(statement + kUsesFollowed, function.all_statements().end);
  for (uint32_t index = statement; index < end && uses < kUses; ++index) {
    const auto tokens = function.tokens_of(function.statements[index]);
    if (std::ranges::find(tokens, local, &Token::hash) == tokens.end()) continue;
    add_names(function, function.statements[index].tokens, names);
    ++uses;
  }
  return names;
}

}  // namespace

void read_flow(const Pairing& pair, Evidence& evidence) {
  const Site& site = pair.spot.site;
  TokenList tokens = pair.tweak.novel;
  std::ranges::copy(essential_tokens(pair.before, {pair.spot.anchor, pair.spot.anchor + 1}),
                    std::back_inserter(tokens));
  Hashes seen;
  double worst = 1;
  for (const Token* token : tokens) {
    const Token* theirs = token->role == Role::Local ? site.counterpart(token->hash) : nullptr;
    if (theirs == nullptr || seen.size() == kMaxLocals || std::ranges::find(seen, token->hash) != seen.end())
      continue;
    seen.push_back(token->hash);
    const double origins = overlap_of(origin_of_local(pair.before, token->hash, pair.tweak.removed.begin),
                                      origin_of_local(pair.code, theirs->hash, site.statements.begin));
    worst = std::min(worst, origins);
    evidence.add(Clue::kSameOrigins, origins);
    evidence.add(Clue::kSameUses, overlap_of(uses_of_local(pair.before, token->hash, pair.tweak.removed.end),
                                             uses_of_local(pair.code, theirs->hash, site.statements.end)));
    evidence.add(Clue::kSameLocalNames, theirs->hash == token->hash);
  }
  for (const Clue::Id mean : {Clue::kSameOrigins, Clue::kSameUses, Clue::kSameLocalNames})
    evidence.set(mean, seen.empty() ? 1 : evidence[mean] / static_cast<float>(seen.size()));
  evidence.set(Clue::kWorstOrigin, worst);
  evidence.set(Clue::kOtherNames, std::ranges::count_if(site.names, [](const auto& name) {
                 return name.second->role != Role::Local && name.second->hash != name.first;
               }));
}

}  // namespace dejabug
