#include "patch/bindings.h"

#include <algorithm>
#include <numeric>

#include "base/hash.h"
#include "base/pattern.h"
#include "base/text.h"

namespace dejabug {
namespace {

// A local and a field may share a spelling, as in `f(size=size)`, and yet only one is renamed.
uint64_t key_of(uint32_t hash, Role role) {
  return (uint64_t{hash} << 1) | static_cast<uint64_t>(role == Role::Local);
}

}  // namespace

Bindings::Bindings(const EditedFunction& source, const Function& target,
                   const std::map<uint32_t, uint32_t>& aligned)
    : source_(source), target_(target), old_names_(old_names(source.before, source.after)) {
  const Function& before = source.before;
  for (const Token& token : before.tokens) in_old_version_.insert(identity_of_old(token));
  for (const Token& token : target.tokens) in_target_.insert(identity_of_old(token));
  for (const auto& [ours, theirs] : aligned) bind(ours, theirs, bound_);
  // Added code may use a variable that was declared far from the edit.
  Map distant;
  const std::vector<uint32_t> partner = partners(
      diff(before.hashes(&Statement::key), target.hashes(&Statement::key)), before.statements.size());
  for (uint32_t ours = 0; ours < partner.size(); ++ours) {
    if (partner[ours] != kNone) bind(ours, partner[ours], distant);
  }
  bound_.insert(distant.begin(), distant.end());
}

void Bindings::bind(uint32_t ours, uint32_t theirs, Map& into) const {
  const auto old_tokens = essential_tokens(source_.before, {ours, ours + 1});
  const auto target_tokens = essential_tokens(target_, {theirs, theirs + 1});
  const Statement& statement = source_.before.statements[ours];
  // Statements that only have the same shape, such as two unrelated calls, say nothing about names.
  const auto shared = std::inner_product(
      old_tokens.begin(), old_tokens.begin() + std::min(old_tokens.size(), target_tokens.size()),
      target_tokens.begin(), 0U, std::plus(),
      [](const Token* a, const Token* b) { return a->key() == b->key() ? a->weight() : 0; });
  if (statement.shape != target_.statements[theirs].shape || old_tokens.size() != target_tokens.size() ||
      2 * shared < statement.weight)
    return;
  for (size_t i = 0; i < old_tokens.size(); ++i) {
    const Token* other = target_tokens[i];
    const auto [entry, is_new] = into.try_emplace(identity_of_old(*old_tokens[i]), other);
    if (!is_new && entry->second != nullptr && identity_of_old(*entry->second) != identity_of_old(*other))
      entry->second = nullptr;
  }
}

uint64_t Bindings::identity_of_old(const Token& token) const {
  return key_of(token.hash, token.role);
}

uint64_t Bindings::identity_of_new(const Token& token) const {
  const auto renamed = token.role == Role::Local ? old_names_.find(token.hash) : old_names_.end();
  return key_of(renamed == old_names_.end() ? token.hash : renamed->second, token.role);
}

bool Bindings::stands_for(const Token& theirs, const Token& old) const {
  const auto bound = bound_.find(identity_of_old(old));
  return theirs.hash == old.hash ||
         (bound != bound_.end() && bound->second != nullptr && bound->second->hash == theirs.hash);
}

std::optional<std::string_view> Bindings::spelling_of_local(const Token& token) const {
  const uint64_t identity = identity_of_new(token);
  const std::string_view name = source_.after.spelling(token);
  const bool target_has_name = in_target_.contains(identity_of_old(token));
  if (!in_old_version_.contains(identity)) return target_has_name ? std::nullopt : std::optional(name);
  // Without a counterpart, the same name will do. Neither may also stand for another name of the source.
  const auto bound = bound_.find(identity);
  const Token* theirs = bound != bound_.end() ? bound->second : target_has_name ? &token : nullptr;
  const auto is_shared = [&](const auto& entry) {
    return entry.first != identity && entry.second != nullptr &&
           identity_of_old(*entry.second) == identity_of_old(*theirs);
  };
  if (theirs == nullptr || std::ranges::any_of(bound_, is_shared)) return std::nullopt;
  return theirs == &token ? name : target_.spelling(*theirs);
}

// As in `{size}`, `{size: 1}` or `f(size = 1)`, where the name also picks a field or a parameter.
bool Bindings::is_also_a_key(uint32_t token) const {
  const Function& after = source_.after;
  if (token == 0 || token + 1 == after.tokens.size()) return false;
  const std::string_view next = after.spelling(after.tokens[token + 1]);
  if (!is_any(after.spelling(after.tokens[token - 1]), {"{", "(", ","})) return false;
  int depth = 0;
  for (uint32_t at = token; at-- > 0;) {
    const std::string_view mark = after.spelling(after.tokens[at]);
    depth +=
        static_cast<int>(is_any(mark, {")", "]", "}"})) - static_cast<int>(is_any(mark, {"(", "[", "{"}));
    if (depth >= 0) continue;
    if (mark == "(") return after.language->words.named_arguments && is_any(next, {"=", ":"});
    return mark == "{" && !after.tokens[at].filler && after.language->words.keys_are_bare &&
           is_any(next, {",", "}", ":", "="});
  }
  return false;
}

// A string is one token, so the code inside `${...}` cannot be renamed or checked. It must mean the same as
// it is.
bool Bindings::interpolates_safely(std::string_view string) const {
  static const Pattern interpolation(R"(\{([^{}]*)\}|(\$[A-Za-z_]\w*))");
  if (!cached_pattern(source_.after.language->words.interpolating).found_in(string)) return true;
  re2::StringPiece rest(string.data(), string.size());
  for (std::string braced, plain; RE2::FindAndConsume(&rest, interpolation, &braced, &plain);) {
    const std::string code = braced.substr(0, braced.find_first_of(":!")) + plain;
    for (std::string_view word : words_in(code)) {
      if (word.starts_with('$') && !in_old_version_.contains(key_of(fold(hash_bytes(word)), Role::Local)))
        word.remove_prefix(1);
      const uint32_t hash = fold(hash_bytes(word));
      const auto local = std::ranges::find_if(source_.after.tokens, [&](const Token& token) {
        return token.role == Role::Local && token.hash == hash;
      });
      if (local != source_.after.tokens.end() ? spelling_of_local(*local) != word
                                              : !in_target_.contains(key_of(hash, Role::Name)))
        return false;
    }
  }
  return true;
}

std::optional<std::string_view> Bindings::spelling_of_new(uint32_t token) const {
  const Token& added = source_.after.tokens[token];
  const std::string_view written = source_.after.spelling(added);
  if (added.role == Role::Local) {
    const std::optional<std::string_view> name = spelling_of_local(added);
    return name != written && is_also_a_key(token) ? std::nullopt : name;
  }
  if (added.role != Role::Name && added.role != Role::String) return written;
  if (const auto bound = bound_.find(identity_of_new(added)); bound != bound_.end()) {
    if (bound->second == nullptr) return std::nullopt;
    // A constant or field may stand for another, unless the target uses both. Another string may mean
    // something else, and another callee may take other types.
    const bool is_called = token + 1 < source_.after.tokens.size() &&
                           source_.after.spelling(source_.after.tokens[token + 1]) == "(";
    if (bound->second->hash != added.hash &&
        (added.role == Role::String || is_called || in_target_.contains(identity_of_new(added))))
      return std::nullopt;
    return target_.spelling(*bound->second);
  }
  return added.role == Role::Name || interpolates_safely(written) ? std::optional(written) : std::nullopt;
}

}  // namespace dejabug
