#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "base/diff.h"
#include "syntax/function.h"

namespace dejabug {

enum class EditKind : uint8_t {
  Code,
  Names,    // Only names that are not local differ: a rename, or another callee.
  Wording,  // Only logging, assertions or the text of an error message differ.
};

// A run of statements that changed. Layout, comments, fillers and renamed locals make no edit.
struct Edit {
  Range removed;
  Range added;
  EditKind kind;

  bool matters() const { return kind != EditKind::Wording; }
};

std::vector<Edit> edits_between(const Function& before, const Function& after);

// From hashes of renamed locals in `after` to their hashes in `before`.
using Renames = absl::flat_hash_map<uint32_t, uint32_t>;
Renames old_names(const Function& before, const Function& after);

// Whether the number of parameters differs.
bool changes_parameters(const Function& before, const Function& after);

// Whether a statement only logs, traces or asserts.
bool is_trace(const Function& function, const Statement& statement);
bool is_trace(const Language& language, std::string_view statement);

// The tokens of some statements, without fillers.
std::vector<const Token*> essential_tokens(const Function& function, Range statements);

// One hash of each token, such as `&Token::key`.
template <class Tokens, class Hash>
std::vector<uint32_t> hashes_of(const Tokens& tokens, Hash hash) {
  std::vector<uint32_t> hashes;
  hashes.reserve(tokens.size());
  for (const Token* token : tokens) hashes.push_back(std::invoke(hash, token));
  return hashes;
}

}  // namespace dejabug
