#pragma once

#include <absl/container/node_hash_map.h>

#include <mutex>
#include <span>
#include <vector>

#include "index/knowledge.h"

namespace dejabug {

// Where the base's tree uses a statement or a name. It remembers its answers, so `knowledge` must not move.
// Thread-safe.
class Usage {
 public:
  using Versions = std::span<const uint32_t>;

  // A name that more functions use is at home in every file.
  static constexpr size_t kCommon = 48;

  explicit Usage(const Knowledge& knowledge) : knowledge_(knowledge) {}

  // Sorted. The views last as long as this object.
  Versions of_term(uint32_t term) const;
  Versions of(const Statement& statement) const { return of_term(statement_term(statement)); }
  Versions of(const Token& name) const { return of_term(name_term(name)); }
  // The versions that have all the names among the tokens; none if there is no name.
  std::vector<uint32_t> of_names(const TokenList& tokens) const;
  // The files whose functions use the name, sorted; empty if it is common.
  std::span<const uint32_t> paths_of(const Token& name) const;

 private:
  using Lists = absl::node_hash_map<uint32_t, std::vector<uint32_t>>;

  template <class Make>
  std::span<const uint32_t> remembered(Lists& lists, uint32_t key, const Make& make) const;

  const Knowledge& knowledge_;
  mutable std::mutex mutex_;
  mutable Lists versions_;
  mutable Lists paths_;
};

// Of two sorted lists.
std::vector<uint32_t> common_part(Usage::Versions a, Usage::Versions b);

}  // namespace dejabug
