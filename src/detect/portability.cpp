#include "detect/portability.h"

#include <algorithm>

#include "base/text.h"

namespace dejabug {
namespace {

using Tokens = std::vector<const Token*>;

size_t count_word(std::string_view text, std::string_view word) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; at += word.size()) {
    const size_t end = at + word.size();
    count += static_cast<size_t>((at == 0 || !is_word_byte(text[at - 1])) &&
                                 (end == text.size() || !is_word_byte(text[end])));
  }
  return count;
}

// A name that stands alone: a field, constant or type rather than a call or a member of something else.
bool is_bare_name(const Function& function, const Tokens& tokens, size_t i) {
  const bool is_member =
      i > 0 && function.spelling(*tokens[i - 1]).find_first_of(".>:") != std::string_view::npos;
  const bool is_used_further = i + 1 < tokens.size() && function.spelling(*tokens[i + 1]) == "(";
  return tokens[i]->role == Role::Name && !is_member && !is_used_further;
}

}  // namespace

Portability::Portability(Sources& sources, const Changeset& changeset)
    : sources_(sources), changeset_(changeset) {
  for (const FunctionChange& change : changeset.functions) {
    if (!change.after) continue;
    if (!change.before) {
      added_.insert({change.path, change.after->short_name()});
      continue;
    }
    if (change.before->short_name() != change.after->short_name())
      renamed_.insert({change.before->short_name(), change.after->short_name()});
    if (changes_parameters(*change.before, *change.after)) new_signatures_.insert(change.after->short_name());
  }
}

// Whether the edit only follows a function, field or type that the changeset renames.
bool Portability::is_rename(const FunctionChange& change, const Edit& edit) const {
  if (edit.kind != EditKind::Names) return false;
  const Tokens removed = essential_tokens(*change.before, edit.removed);
  const Tokens added = essential_tokens(*change.after, edit.added);
  for (size_t i = 0; i < std::min(removed.size(), added.size()); ++i) {
    if (removed[i]->key() == added[i]->key()) continue;
    const std::string_view old_name = change.before->spelling(*removed[i]);
    const std::string_view new_name = change.after->spelling(*added[i]);
    if (renamed_.contains({old_name, new_name})) continue;
    if (!is_bare_name(*change.before, removed, i)) return false;
    const auto file = sources_.file(*new_blob(changeset_, change.path), *change.after->language);
    if (count_word(file->text, old_name) > 0 || count_word(file->text, new_name) < 2) return false;
  }
  return true;
}

// An edit that only adapts a call to new parameters needs no warning: the compiler reports any other caller.
bool Portability::follows_new_signature(const FunctionChange& change, const Edit& edit) const {
  return !edit.removed.empty() &&
         std::ranges::any_of(essential_tokens(*change.after, edit.added), [&](const Token* token) {
           return token->role == Role::Name && new_signatures_.contains(change.after->spelling(*token));
         });
}

std::vector<Edit> Portability::edits(const FunctionChange& change) const {
  if (changes_parameters(*change.before, *change.after)) return {};
  std::vector<Edit> edits;
  for (const Edit& edit : change.edits) {
    const bool edits_header = change.before->kind == Function::Callable && edit.removed.contains(0);
    if (edit.matters() && !edits_header && !follows_new_signature(change, edit) && !is_rename(change, edit))
      edits.push_back(edit);
  }
  return edits;
}

bool Portability::needs_own_file(const FunctionChange& change, const std::vector<Edit>& edits) const {
  const std::string& old_blob =
      std::ranges::lower_bound(changeset_.files, change.old_path, {}, &FileChange::path)->old_blobs.front();
  const auto old_file = sources_.file(old_blob, *change.before->language);
  const auto new_file = sources_.file(*new_blob(changeset_, change.path), *change.after->language);
  for (const Edit& edit : edits) {
    const Tokens added = essential_tokens(*change.after, edit.added);
    for (size_t i = 0; i < added.size(); ++i) {
      const std::string_view name = change.after->spelling(*added[i]);
      if (added_.contains({change.path, name})) return true;
      // A type that starts with a capital may just be newly imported.
      if (is_bare_name(*change.after, added, i) && std::isupper(static_cast<unsigned char>(name[0])) == 0 &&
          count_word(old_file->text, name) == 0 &&
          count_word(new_file->text, name) > count_word(change.after->text, name)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace dejabug
