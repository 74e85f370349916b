#pragma once

#include <vector>

#include "history/history.h"

namespace dejabug {

// For each function of the changeset, its edits and then the statements that were moved into it from
// anywhere in the commit. The changes will be numbered from `first_change`.
std::vector<std::vector<Step>> steps_of(const Changeset& changeset, uint32_t first_change);

}  // namespace dejabug
