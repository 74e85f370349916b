// Finds long runs of lines that stand in several functions, with the same names but for locals.
// Windows of lines are hashed and winnowed (Schleimer, Wilkerson and Aiken, 2003), and equal ones extended.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "clones/fingerprint.h"

namespace dejabug {

struct Run {
  uint32_t function;
  Range lines;  // Positions in Fingerprint::lines.

  bool operator==(const Run&) const = default;
};

// The places of each repeated run. A run counts only between functions for which `unrelated` holds.
std::vector<std::vector<Run>> repeated_blocks(std::span<const Fingerprint* const> functions,
                                              const std::function<bool(uint32_t, uint32_t)>& unrelated);

}  // namespace dejabug
