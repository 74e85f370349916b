#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <map>
#include <optional>

#include "match/matcher.h"

namespace dejabug {

// What the names and strings of an edited function are in a target. The arguments must outlive it.
class Bindings {
 public:
  // `aligned` maps statements of the old version to the target's.
  Bindings(const EditedFunction& source, const Function& target, const std::map<uint32_t, uint32_t>& aligned);

  // How the target spells a token of the new version; nothing if that is not certain.
  std::optional<std::string_view> spelling_of_new(uint32_t token) const;
  // Whether a token of the target stands for one of the old version.
  bool stands_for(const Token& theirs, const Token& old) const;
  // Equal for the same token in the old and the new version, also if the edit renamed it.
  uint64_t identity_of_old(const Token& token) const;
  uint64_t identity_of_new(const Token& token) const;

 private:
  using Map = absl::flat_hash_map<uint64_t, const Token*>;  // Null where two statements disagree.

  void bind(uint32_t ours, uint32_t theirs, Map& into) const;
  std::optional<std::string_view> spelling_of_local(const Token& token) const;
  bool is_also_a_key(uint32_t token) const;
  bool interpolates_safely(std::string_view string) const;

  const EditedFunction& source_;
  const Function& target_;
  Renames old_names_;
  Map bound_;
  absl::flat_hash_set<uint64_t> in_old_version_;
  absl::flat_hash_set<uint64_t> in_target_;
};

}  // namespace dejabug
