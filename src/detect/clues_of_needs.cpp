// Whether the target has the names that the edit needs, and whether it, a caller or a callee has the edit
// already in some form.

#include <algorithm>

#include "base/hash.h"
#include "base/measures.h"
#include "base/text.h"
#include "detect/clues.h"

namespace dejabug {
namespace {

constexpr uint32_t kNearby = 6;  // Statements.
constexpr size_t kMaxNames = 16;

bool has_token(std::span<const Token> tokens, uint32_t hash) {
  return std::ranges::find(tokens, hash, &Token::hash) != tokens.end();
}

std::span<const Token> tokens_in(const Function& function, Range statements) {
  const Range range = function.token_range(statements);
  return std::span(function.tokens).subspan(range.begin, range.size());
}

bool mentions(const Function& function, std::string_view name) {
  const uint32_t hash = fold(hash_bytes(name));
  return std::ranges::any_of(
      tokens_in(function, {1, function.all_statements().end}),
      [&](const Token& token) { return token.hash == hash && token.role == Role::Name; });
}

TokenList distinct_with_role(const TokenList& tokens, Role role) {
  TokenList found;
  for (const Token* token : tokens) {
    if (token->role == role && found.size() < kMaxNames &&
        std::ranges::find(found, token->hash, &Token::hash) == found.end())
      found.push_back(token);
  }
  return found;
}

bool is_standard(const Function& function, const Token& name) {
  const Words& words = function.language->words;
  const std::string_view spelling = function.spelling(name);
  return is_listed(words.builtins, spelling) || is_listed(words.library_members, spelling) ||
         is_listed(words.self, spelling) || !words.header_of(spelling).empty();
}

// A field, label or variable of the file, as against a type, a constant, a call or a member of something
// else.
bool is_own_name(const Function& function, const Token& name) {
  const auto before = [&](ptrdiff_t distance) {
    return &name - function.tokens.data() >= distance ? function.spelling(*(&name - distance)) : "";
  };
  if (is_any(before(1), {".", "->", "::", "?."})) return is_listed(function.language->words.self, before(2));
  return !is_callee(function, name) &&
         std::isupper(static_cast<unsigned char>(function.spelling(name)[0])) == 0;
}

void read_missing_names(const Pairing& pair, const TokenList& names, Evidence& evidence) {
  const Scene& scene = pair.scene;
  const uint32_t path = scene.history.find_string(pair.target.path);
  const bool same_file = pair.target.path == pair.precedent.code->path;
  for (const Token* name : names) {
    if (has_token(pair.code.tokens, name->hash) || is_standard(pair.after, *name)) continue;
    const size_t holders = scene.usage.of(*name).size();
    const bool is_added = scene.facts.added.contains(name->hash) && pair.precedent.reviewed != nullptr;
    evidence.add(Clue::kMissingInFunction, 1);
    evidence.add(Clue::kUnknownNames, holders == 0);
    evidence.add(Clue::kCallsAddedFunction, is_added);
    if (same_file || holders > Usage::kCommon ||
        std::ranges::binary_search(scene.usage.paths_of(*name), path))
      continue;
    evidence.add(Clue::kMissingInFile, 1);
    evidence.add(Clue::kMissingOwnNames, is_added || is_own_name(pair.after, *name));
  }
}

double general_share(const Pairing& pair) {
  constexpr size_t kMaxTokens = 100;
  const auto novel = std::span(pair.tweak.novel).first(std::min(pair.tweak.novel.size(), kMaxTokens));
  const auto near = tokens_in(pair.before, widened(pair.before, pair.tweak.removed, kNearby));
  const auto particular = std::ranges::count_if(novel, [&](const Token* token) {
    return (token->role == Role::Name || token->role == Role::String) && !has_token(near, token->hash) &&
           !is_standard(pair.after, *token);
  });
  return 1 - ratio(static_cast<double>(particular), static_cast<double>(novel.size()));
}

void read_missing_locals(const Pairing& pair, Evidence& evidence) {
  for (const Token* local : distinct_with_role(pair.tweak.novel, Role::Local)) {
    if (pair.spot.site.counterpart(local->hash) != nullptr || has_token(pair.code.tokens, local->hash))
      continue;
    const bool was_there = has_token(pair.before.tokens, local->hash);
    const auto is_declared_by_edit = [&](const Token& token) {
      return token.hash == local->hash && token.declares;
    };
    const Range added = pair.precedent.code->edits[pair.tweak.edit].added;
    evidence.add(Clue::kMissingLocals,
                 was_there || std::ranges::none_of(tokens_in(pair.after, added), is_declared_by_edit));
    evidence.add(Clue::kUsesNewParameter, !was_there && pair.after.kind == Function::Callable &&
                                              has_token(tokens_in(pair.after, {0, 1}), local->hash));
  }
}

// Conditions before or at the place that test one of the values.
int count_guards(const Function& function, Range place, const std::vector<uint32_t>& values) {
  int guards = 0;
  for (uint32_t index = 1; index < widened(function, place, 2).end; ++index) {
    const auto tokens = function.tokens_of(function.statements[index]);
    const auto is_branch = [&](const Token& token) {
      return token.role == Role::Syntax &&
             is_any(function.spelling(token), {"if", "unless", "guard", "elif", "elsif", "while"});
    };
    const auto is_tested = [&](uint32_t value) { return has_token(tokens, value); };
    if (std::ranges::any_of(values, is_tested) && std::ranges::any_of(tokens, is_branch)) ++guards;
  }
  return guards;
}

void read_guards(const Pairing& pair, Evidence& evidence) {
  std::vector<uint32_t> ours;
  std::vector<uint32_t> theirs;
  for (const Token* token : pair.tweak.novel) {
    if ((token->role != Role::Local && token->role != Role::Name) || ours.size() == kMaxNames) continue;
    const Token* counterpart = pair.spot.site.counterpart(token->hash);
    ours.push_back(token->hash);
    theirs.push_back(counterpart != nullptr ? counterpart->hash : token->hash);
  }
  evidence.set(Clue::kGuardNearby, count_guards(pair.code, pair.spot.site.statements, theirs) -
                                       count_guards(pair.before, pair.tweak.removed, ours));
}

void read_neighbours(const Pairing& pair, const TokenList& names, Evidence& evidence) {
  const Scene& scene = pair.scene;
  std::vector<uint32_t> with_new_code = scene.usage.of_names(names);
  if (names.empty() && pair.tweak.new_lead != kNone)
    std::ranges::copy(scene.usage.of(pair.after.statements[pair.tweak.new_lead]),
                      std::back_inserter(with_new_code));
  if (with_new_code.size() > 4 * Usage::kCommon) return;
  const Usage::Versions callers = scene.usage.of_term(name_term(pair.code.short_name()));
  for (const uint32_t version : with_new_code) {
    const std::string_view name = scene.history.string(scene.history.versions()[version].name);
    if (version == pair.target.version || name.empty()) continue;
    if (mentions(pair.code, name) && !mentions(pair.before, name)) evidence.set(Clue::kInCallee, 1);
    if (name != pair.code.short_name() && std::ranges::binary_search(callers, version))
      evidence.add(Clue::kInCaller, 1.0 / static_cast<double>(callers.size()));
  }
}

}  // namespace

void read_needs(const Pairing& pair, Evidence& evidence) {
  const Tweak& tweak = pair.tweak;
  const TokenList names = distinct_with_role(tweak.novel, Role::Name);
  read_missing_names(pair, names, evidence);
  read_missing_locals(pair, evidence);
  read_guards(pair, evidence);
  evidence.set(Clue::kGeneralShare, general_share(pair));
  if (tweak.new_lead != kNone) {
    const Statement& added = pair.after.statements[tweak.new_lead];
    evidence.set(Clue::kHasNewStatement, count_of(pair.code, added) > count_of(pair.before, added));
  }
  const auto share_gained = [&](Range ours, Range theirs) {
    const auto is_new = [&](const Token* name) {
      return !has_token(tokens_in(pair.before, ours), name->hash);
    };
    const auto is_gained = [&](const Token* name) {
      return is_new(name) && has_token(tokens_in(pair.code, theirs), name->hash);
    };
    return ratio(static_cast<double>(std::ranges::count_if(names, is_gained)),
                 static_cast<double>(std::ranges::count_if(names, is_new)));
  };
  evidence.set(Clue::kHasNewNames, share_gained(pair.before.all_statements(), pair.code.all_statements()));
  evidence.set(Clue::kHasNewNamesNearby,
               share_gained(widened(pair.before, tweak.removed, kNearby),
                            widened(pair.code, pair.spot.site.statements, kNearby)));
  read_neighbours(pair, names, evidence);
  evidence.set(Clue::kCallsSource, mentions(pair.code, pair.after.short_name()) &&
                                       !mentions(pair.before, pair.after.short_name()));
  evidence.set(Clue::kCalledBySource,
               mentions(pair.after, pair.code.short_name()) && !mentions(pair.code, pair.code.short_name()));
}

}  // namespace dejabug
