#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "syntax/function.h"

namespace dejabug {

// How far a statement may differ and still stand for another.
enum class Tolerance : uint8_t {
  Names,   // In some names and literals.
  Tokens,  // Also in some tokens more or less. For functions already known to be clones.
};

// A place in a target function that corresponds to some statements of a source function.
struct Site {
  uint32_t edit = 0;
  Range statements;       // Empty where the source's are.
  double evidence = 0;    // The weight of all code there that agrees.
  uint32_t adjacent = 0;  // On how many sides the very next statement agrees: 0, 1 or 2.
  bool exact = true;      // The statements themselves differ in nothing but the names of locals.
  bool same_shape = true;
  bool conflicts = false;  // A local in the statements stands for another one than in the code around.
  absl::InlinedVector<std::pair<uint32_t, uint32_t>, 20> aligned;  // Statements of the source and the target.
  absl::InlinedVector<std::pair<uint32_t, const Token*>, 32> names;  // A name's hash, and the target's token.

  // Null if the name has no counterpart.
  const Token* counterpart(uint32_t hash) const;
};

using TokenSet = absl::flat_hash_set<const Token*>;

// Aligns one range of a function, and the code around it, with a target. The arguments must outlive it.
class Aligner {
 public:
  // The target must have the range's tokens that are in `core`, whatever else differs.
  Aligner(const Function& source, Range range, const TokenSet& core, const Function& target,
          Tolerance tolerance)
      : source_(source), range_(range), core_(core), target_(target), tolerance_(tolerance) {}

  // Best first, without two that rest on the same code.
  std::vector<Site> sites() const;
  std::optional<Site> site_at(uint32_t at) const;
  // However little agrees there. The range must fit.
  Site align_at(uint32_t at) const;
  // A quick test that every one of `sites` passes.
  bool is_possible(uint32_t at) const;

 private:
  struct Agreement {
    double weight = 0;
    double share = 0;
    bool conflicts = false;  // A local stands for another one than in the code around.
    bool misses_core = false;
  };

  bool same_shape(int64_t index, int64_t at) const;
  bool is_comparable(int64_t index, int64_t at) const;
  bool opens_clone(uint32_t at) const;
  bool may_fit(uint32_t at) const;
  Agreement compare(uint32_t index, uint32_t at, Site& site) const;
  int gap_before(int64_t index, int64_t at, int direction) const;
  void extend(Site& site, int64_t index, int64_t at, int direction) const;

  const Function& source_;
  Range range_;
  const TokenSet& core_;
  const Function& target_;
  Tolerance tolerance_;
};

}  // namespace dejabug
