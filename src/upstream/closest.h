// Tells which upstream version some code is closest to, by the functions that are equal in both.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <vector>

#include "base/cache.h"
#include "history/ancestry.h"
#include "upstream/tree.h"

namespace dejabug {

// The units of a tree's files. Each member is parsed once. Thread-safe.
class Units {
 public:
  // The innermost one that holds the line; empty if there is none.
  PlacedFunction at(const AtomFile& file, uint32_t line);
  Extraction of(const SourceFile& file, const Member& member);

 private:
  Cache<Extraction> members_{64 << 20};
};

// What a tree has outside its tests.
struct Inventory {
  Inventory() = default;
  Inventory(const AtomTree& tree, Units& units, const History& history);

  // In any function of that short name.
  bool has(std::string_view function, const Statement& statement) const;

  std::vector<bool> versions;  // By upstream's numbers.
  size_t named_alike = 0;      // How many different units have a name that upstream has had.
  absl::flat_hash_set<uint64_t> statements;
  absl::flat_hash_set<uint64_t> definitions;  // The contents of its macros and types.
};

struct Closest {
  // Upstream's commits that have equally many of the versions, oldest first. Empty if none has
  // any.
  std::vector<uint32_t> commits;
  size_t equal_units = 0;
};

Closest find_closest(const Ancestry& upstream, const Inventory& inventory);

}  // namespace dejabug
