#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <string_view>
#include <vector>

#include "history/commit_shape.h"
#include "index/past_fix.h"

namespace dejabug {

// What a change does as a whole, gathered once so that no candidate has to go through all of it. Tests are
// left out. The changeset must outlive it.
struct ChangeFacts {
  ChangeFacts(const Changeset& changeset, const Sources& sources);

  // The change that edits, moves or deletes the function; null if there is none.
  const FunctionChange* change_of(uint64_t content, std::string_view path) const;
  size_t count_changes(uint64_t content, std::string_view path) const;
  // How many more statements with this key the change leaves than it found.
  int balance_of(const Statement& statement) const;

  CommitShape shape;
  size_t files = 0;
  size_t definitions = 0;
  // Each function whose behaviour changes, with its tweaks.
  absl::flat_hash_map<const FunctionChange*, std::shared_ptr<const PastFix>> edited;
  // By a tweak's pattern, the functions that get it, in the changeset's order.
  absl::flat_hash_map<uint32_t, std::vector<const FunctionChange*>> tweaked;
  absl::flat_hash_map<std::string_view, int> functions_in;  // By path.
  absl::flat_hash_set<uint32_t> written;                    // Keys of statements.
  // Hashes of the names of functions and definitions.
  absl::flat_hash_set<uint32_t> added;
  absl::flat_hash_set<uint32_t> renamed_or_removed;
  absl::flat_hash_set<uint32_t> with_new_parameters;

 private:
  void note_names(const FunctionChange& change);
  void note_statements(const FunctionChange& change);

  absl::flat_hash_map<std::pair<uint64_t, std::string_view>, std::vector<const FunctionChange*>>
      by_old_version_;
  absl::flat_hash_map<uint32_t, int> balances_;
};

}  // namespace dejabug
