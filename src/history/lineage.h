#pragma once

#include <cstdint>
#include <vector>

#include "history/ancestry.h"

namespace dejabug {

// The changes that led to a version at a path, newest first, as far as the 64 latest.
std::vector<const Change*> lineage(const Ancestry& ancestry, uint32_t version, uint32_t path);

// The first change after the commit `since` that took the version at the path. Null if there is none.
const Change* next_change(const Ancestry& ancestry, uint32_t version, uint32_t path, uint32_t since);

// Whether history shows that two functions are maintained apart, or that the second has tried and dropped
// the edit with these hashes.
bool kept_apart(const Ancestry& ancestry, const std::vector<const Change*>& edited,
                const std::vector<const Change*>& copy, std::pair<uint32_t, uint32_t> edit_hashes);

}  // namespace dejabug
