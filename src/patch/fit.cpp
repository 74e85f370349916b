#include "patch/fit.h"

#include <algorithm>
#include <set>

#include "base/pattern.h"
#include "base/text.h"
#include "syntax/anatomy.h"

namespace dejabug {
namespace {

bool has_word(const Anatomy& code, Range tokens, std::string_view list) {
  for (uint32_t token = tokens.begin; token < tokens.end; ++token) {
    if (is_listed(list, code.spelling(token))) return true;
  }
  return false;
}

Range all_tokens(const Anatomy& code) {
  return {0, static_cast<uint32_t>(code.function().tokens.size())};
}

size_t count_pairs(const Anatomy& code, std::string_view first, std::string_view second) {
  size_t count = 0;
  for (uint32_t token = 0; token < all_tokens(code).end; ++token)
    count +=
        static_cast<size_t>(is_listed(first, code.spelling(token)) && code.spelling(token + 1) == second);
  return count;
}

bool is_assigned(const Anatomy& code, uint32_t token) {
  const std::string_view next = code.spelling(token + 1);
  return is_any(next, {"++", "--"}) || is_any(code.spelling(token - 1), {"++", "--"}) ||
         (next.ends_with('=') && !is_any(next, {"==", "!=", "<=", ">=", "===", "!=="}));
}

// The locals that are given a value and never read. Compilers warn of them, and Go's refuses them.
std::set<std::string_view> unread_locals(const Anatomy& code) {
  std::set<std::string_view> unread;
  std::set<std::string_view> read;
  for (uint32_t token = 0; token < all_tokens(code).end; ++token) {
    const Token& here = code.function().tokens[token];
    if (here.role == Role::String)
      std::ranges::copy(words_in(code.spelling(token)), std::inserter(read, read.end()));
    if (here.role != Role::Local) continue;
    const bool is_written =
        here.declares || (code.spelling(token + 1) == "=" && code.spelling(token - 1) != "*");
    (is_written && code.statement_of(token) > 0 ? unread : read).insert(code.spelling(token));
  }
  std::erase_if(unread, [&](std::string_view name) { return read.contains(name); });
  return unread;
}

bool returns_values(const Anatomy& code) {
  const Function& function = code.function();
  return std::ranges::any_of(function.statements, [&](const Statement& statement) {
    return statement.weight > 1 &&
           code.spelling(statement.tokens.begin) == function.language->words.returning;
  });
}

// The `%lu` and `{name}` of the strings among some tokens, without widths.
std::string placeholders_in(const Anatomy& code, Range tokens) {
  static const Pattern placeholder(R"(%[-+#0-9.*]*([hlqjzt]*[a-zA-Z])|\{(\w*)[^{}\s]*\})");
  std::string found;
  for (uint32_t token = tokens.begin; token < tokens.end; ++token) {
    if (code.function().tokens[token].role != Role::String) continue;
    re2::StringPiece rest(code.spelling(token).data(), code.spelling(token).size());
    for (std::string conversion, name; RE2::FindAndConsume(&rest, placeholder, &conversion, &name);)
      found.append(conversion).append(name).append(" ");
  }
  return found;
}

// A local's declared type, as far as it matters to code that uses the local.
struct LocalType {
  std::string spelled;
  bool is_named = false;  // Otherwise it is inferred, or the language has no types.
  bool is_number = true;
  bool is_pointer = false;
  bool is_read_only = false;
  bool points_to_read_only = false;

  LocalType(const Anatomy& code, uint32_t declaration) {
    const Function& function = code.function();
    const Words& words = function.language->words;
    bool has_mutable_mark = false;
    for (const Token* token : code.type_of(declaration)) {
      const std::string_view word = function.spelling(*token);
      points_to_read_only |= is_read_only && word == "*";
      is_read_only = (is_read_only && word != "*") || is_listed(words.read_only, word);
      has_mutable_mark |= word == words.mutable_mark;
      if (is_listed(words.modifiers, word) || is_listed(words.read_only, word) ||
          token->role == Role::Constant || token->filler)
        continue;
      spelled.append(word).append(" ");
      is_named |= token->role == Role::Name || token->role == Role::Primitive;
      is_number &= token->role == Role::Primitive && !is_listed(words.fractions, word);
      is_pointer |= word == "*";
    }
    is_read_only |= !words.mutable_mark.empty() && !has_mutable_mark;
  }
};

class Fitter {
 public:
  Fitter(const EditedFunction& source, const Function& target, const Function& result,
         std::span<const Merged::Origin> origins)
      : words_(target.language->words),
        old_(source.before),
        new_(source.after),
        target_(target),
        result_(result),
        origins_(origins) {}

  bool fits() const {
    std::set<uint32_t> edited;
    for (uint32_t token = 0; token < origins_.size(); ++token) {
      if (!keeps_its_meaning(token) || !bears_new_type(token)) return false;
      if (!origins_[token].is_added) continue;
      if (!is_allowed_there(token)) return false;
      edited.insert(result_.statement_of(token));
    }
    const auto is_sound = [&](uint32_t statement) {
      return has_fitting_locals(statement) && returns_alike(statement) && formats_alike(statement);
    };
    const std::set<std::string_view> unread_before = unread_locals(target_);
    return std::ranges::all_of(edited, is_sound) && keeps_signature() && keeps_bindings() && keeps_labels() &&
           std::ranges::includes(unread_before, unread_locals(result_));
  }

 private:
  const Token& token_at(uint32_t token) const { return result_.function().tokens[token]; }

  // No name is captured by a declaration, and none loses its own.
  bool keeps_its_meaning(uint32_t token) const {
    const auto [origin, is_added] = origins_[token];
    const Anatomy& home = is_added ? new_ : target_;
    const bool was_local = home.function().tokens[origin].role == Role::Local;
    const bool is_local = token_at(token).role == Role::Local;
    if (!is_local || !was_local) return is_local == was_local;
    const Anatomy::Reach most =
        words_.function_scope && !is_added ? Anatomy::DeclaredEarlier : Anatomy::InScope;
    // It only shares its spelling with a local of the closure, and belongs to a function around the source.
    if (is_added && home.function().nested && !token_at(token).declares &&
        home.reach_of(origin) < Anatomy::DeclaredEarlier)
      return false;
    if (result_.reach_of(token) < std::min(home.reach_of(origin), most)) return false;
    const auto redeclares = [](const Anatomy& code, uint32_t at) {
      for (uint32_t other = 0; other < all_tokens(code).end; ++other) {
        if (other != at && code.function().tokens[other].declares &&
            code.spelling(other) == code.spelling(at) && code.blocks_around(other) <= code.blocks_around(at))
          return true;
      }
      return false;
    };
    return !is_added || !token_at(token).declares || words_.function_scope || !redeclares(result_, token) ||
           redeclares(new_, origin);
  }

  // A local that the edit gives another type may be used only as the source uses it.
  bool bears_new_type(uint32_t token) const {
    if (origins_[token].is_added || token_at(token).role != Role::Local) return true;
    const uint32_t was = target_.declaration_of(origins_[token].token);
    const uint32_t now = result_.declaration_of(token);
    if (was == kNone || now == kNone || now == token) return true;
    const LocalType before(target_, was);
    const LocalType after(result_, now);
    const std::vector<Statement>& known = new_.function().statements;
    return before.spelled == after.spelled || !before.is_named || !after.is_named ||
           std::ranges::find(known, result_.function().statements[result_.statement_of(token)].key,
                             &Statement::key) != known.end();
  }

  bool is_allowed_there(uint32_t token) const {
    const uint32_t origin = origins_[token].token;
    const std::string_view word = result_.spelling(token);
    const Role role = token_at(token).role;
    if (role == Role::Local || role == Role::String || role == Role::Constant) return true;
    const Range ours = new_.header_around(origin);
    const Range theirs = result_.header_around(token);
    if (is_listed(words_.loop_exits, word)) {
      const auto kind = [&](std::string_view loop) {
        return std::pair(loop.empty(), loop.find(words_.switches) != std::string_view::npos);
      };
      return kind(new_.loop_around(origin)) == kind(result_.loop_around(token));
    }
    if (word == words_.awaiting) return has_word(result_, theirs, words_.asynchronous);
    if (word == words_.yielding)
      return has_word(target_, all_tokens(target_), word) || origins_[theirs.begin].is_added;
    if (word == words_.early_exit) return new_.result_type(ours) == result_.result_type(theirs);
    const bool is_method = result_.function().name.find('.') != std::string::npos;
    const auto is_lost = [&](std::string_view right) {
      return has_word(new_, ours, right) && !has_word(result_, theirs, right);
    };
    const auto is_gained = [&](std::string_view limit) {
      return is_method && !has_word(new_, ours, limit) && has_word(result_, theirs, limit);
    };
    if (is_listed(words_.self, word))
      return has_word(target_, all_tokens(target_), word) || (is_method && !is_gained(words_.restrictions));
    return role != Role::Name ||
           (std::ranges::none_of(words_of(words_.rights), is_lost) &&
            (has_word(target_, all_tokens(target_), word) || !is_gained(words_.restrictions)));
  }

  // The source's use of the local that a token of an edited statement stands for.
  uint32_t use_in_source(uint32_t token, Range statement) const {
    if (origins_[token].is_added) return origins_[token].token;
    // A kept token is as far from the nearest added one as its counterpart is.
    for (uint32_t distance = 1; distance < statement.size(); ++distance) {
      for (const uint32_t other : {token - distance, token + distance}) {
        if (!statement.contains(other) || !origins_[other].is_added) continue;
        const uint32_t guess = origins_[other].token + token - other;
        return guess < all_tokens(new_).end && new_.function().tokens[guess].role == Role::Local ? guess
                                                                                                 : kNone;
      }
    }
    return kNone;
  }

  bool has_fitting_locals(uint32_t statement) const {
    const Range tokens = result_.function().statements[statement].tokens;
    bool adds_name = false;
    bool has_format = false;
    for (uint32_t token = tokens.begin; token < tokens.end; ++token) {
      adds_name |= origins_[token].is_added && token_at(token).role == Role::Name;
      has_format |=
          token_at(token).role == Role::String && result_.spelling(token).find('%') != std::string_view::npos;
    }
    for (uint32_t token = tokens.begin; token < tokens.end; ++token) {
      const uint32_t use = token_at(token).role == Role::Local ? use_in_source(token, tokens) : kNone;
      if (use == kNone || (!origins_[token].is_added && !adds_name && !has_format)) continue;
      const uint32_t ours = new_.declaration_of(use);
      const uint32_t theirs = result_.declaration_of(token);
      if (ours == kNone || theirs == kNone) continue;
      const LocalType wanted(new_, ours);
      const LocalType found(result_, theirs);
      if (token != theirs && is_assigned(result_, token) && found.is_read_only && !wanted.is_read_only)
        return false;
      const bool is_only_compared = is_any(result_.spelling(token + 1), {"==", "!=", "&&", "||"});
      if (found.points_to_read_only != wanted.points_to_read_only &&
          (found.points_to_read_only ? !is_only_compared : result_.spelling(token + 1) == "="))
        return false;
      const bool any_number =
          wanted.is_number && found.is_number && !has_format && result_.spelling(token - 1) != "&";
      const bool any_pointer = wanted.is_pointer && found.is_pointer && !adds_name &&
                               !is_any(result_.spelling(token + 1), {"=", "[", "->"});
      if (wanted.is_named && found.is_named && wanted.spelled != found.spelled && !any_number && !any_pointer)
        return false;
    }
    return true;
  }

  // A new format is right only for the very arguments that the source gives it. If those did not change with
  // it, then the type of a field did, which may not have happened here.
  bool formats_alike(uint32_t statement) const {
    const Statement& edited = result_.function().statements[statement];
    uint32_t added = kNone;
    uint32_t kept = kNone;
    bool adds_argument = false;
    for (uint32_t token = edited.tokens.begin; token < edited.tokens.end; ++token) {
      (origins_[token].is_added ? added : kept) = origins_[token].token;
      adds_argument |= origins_[token].is_added && token_at(token).role != Role::String;
    }
    const std::string placeholders = placeholders_in(result_, edited.tokens);
    if (kept == kNone || placeholders.empty() ||
        placeholders ==
            placeholders_in(target_, target_.function().statements[target_.statement_of(kept)].tokens))
      return true;
    return edited.key == new_.function().statements[new_.statement_of(added)].key &&
           (adds_argument || !words_.has_headers() || !has_word(result_, edited.tokens, ". ->"));
  }

  bool returns_alike(uint32_t statement) const {
    const Statement& edited = result_.function().statements[statement];
    const Range tokens = edited.tokens;
    const std::vector<Statement>& own = target_.function().statements;
    if (!has_word(result_, tokens, words_.returning) ||
        std::ranges::find(own, edited.key, &Statement::key) != own.end())
      return true;
    uint32_t token = tokens.begin;
    while (!origins_[token].is_added) ++token;
    const Range theirs = result_.header_around(token);
    if (origins_[theirs.begin].is_added) return true;
    return new_.result_type(new_.header_around(origins_[token].token)) == result_.result_type(theirs) &&
           returns_values(old_) == returns_values(target_);
  }

  // Callers and prototypes would have to follow. A default value is the function's own business.
  bool keeps_signature() const {
    const auto signature = [&](const Anatomy& code) {
      std::string text;
      bool in_default = false;
      for (uint32_t token = 0; token < code.header_around(0).end; ++token) {
        in_default = code.spelling(token) == "=" || (in_default && !code.function().tokens[token].declares);
        if (!in_default || !words_.function_scope) text.append(code.spelling(token)).append(" ");
      }
      return text;
    };
    return target_.function().kind == Function::Statements || signature(target_) == signature(result_);
  }

  // Outside functions, a new name is the whole file's, which may have it already.
  bool keeps_bindings() const {
    // The strings in a table such as `__all__` are names too.
    if (target_.function().kind == Function::Data && target_.function().short_name().starts_with("__"))
      return false;
    const auto bindings = [&](const Function& code) {
      return std::ranges::count_if(code.tokens, [&](const Token& token) {
        return token.declares || is_listed(words_.binding, code.spelling(token)) ||
               (code.kind == Function::Data && code.spelling(token) == "=");
      });
    };
    return target_.function().kind == Function::Callable ||
           bindings(target_.function()) == bindings(result_.function());
  }

  bool keeps_labels() const {
    const auto is_sound = [&](const Anatomy& code, std::string_view label) {
      return count_pairs(code, label, ":") == std::min<size_t>(count_pairs(code, words_.jumps, label), 1);
    };
    for (const Anatomy* code : {&target_, &result_}) {
      for (uint32_t token = 1; token < all_tokens(*code).end; ++token) {
        const Statement& statement = code->function().statements[code->statement_of(token)];
        const bool is_label = token == statement.tokens.begin && code->spelling(token + 1) == ":";
        const bool is_jump =
            token > statement.tokens.begin && is_listed(words_.jumps, code->spelling(token - 1));
        if (code->function().tokens[token].role == Role::Name && (is_label || is_jump) &&
            !words_.jumps.empty() && is_sound(target_, code->spelling(token)) &&
            !is_sound(result_, code->spelling(token)))
          return false;
      }
    }
    return true;
  }

  const Words& words_;
  Anatomy old_;
  Anatomy new_;
  Anatomy target_;
  Anatomy result_;
  std::span<const Merged::Origin> origins_;
};

}  // namespace

bool fits(const EditedFunction& source, const Function& target, const Function& result,
          std::span<const Merged::Origin> origins) {
  return Fitter(source, target, result, origins).fits();
}

}  // namespace dejabug
