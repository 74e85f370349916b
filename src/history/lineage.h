#pragma once

#include <cstdint>
#include <vector>

#include "history/ancestry.h"

namespace dejabug {

// The changes that led to a version at a path, newest first, as far as the 64 latest. If a `generation` is
// given, only earlier commits count.
std::vector<const Change*> lineage(const Ancestry& ancestry, uint32_t version, uint32_t path,
                                   uint32_t generation = kNone);

// The first change after the commit `since` that took the version at the path. Null if there is none.
const Change* next_change(const Ancestry& ancestry, uint32_t version, uint32_t path, uint32_t since);

}  // namespace dejabug
