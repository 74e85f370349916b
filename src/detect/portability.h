#pragma once

#include <absl/container/flat_hash_set.h>

#include <string_view>
#include <vector>

#include "changes/changeset.h"

namespace dejabug {

// Tells the edits that a copy could need too from those that keep behaviour, or that belong to the rest of
// their changeset. Thread-safe. The arguments must outlive it.
class Portability {
 public:
  Portability(Sources& sources, const Changeset& changeset);

  // Empty if a copy has no reason to follow the change.
  std::vector<Edit> edits(const FunctionChange& change) const;

  // Whether the edits use a field or function that the changeset adds to their own file.
  bool needs_own_file(const FunctionChange& change, const std::vector<Edit>& edits) const;

 private:
  bool is_rename(const FunctionChange& change, const Edit& edit) const;
  bool follows_new_signature(const FunctionChange& change, const Edit& edit) const;

  Sources& sources_;
  const Changeset& changeset_;
  absl::flat_hash_set<std::pair<std::string_view, std::string_view>> renamed_;
  absl::flat_hash_set<std::string_view> new_signatures_;
  absl::flat_hash_set<std::pair<std::string_view, std::string_view>> added_;  // Paths and names.
};

}  // namespace dejabug
