#pragma once

#include <vector>

#include "changes/changeset.h"
#include "detect/findings.h"
#include "index/knowledge.h"

namespace dejabug {

// Findings for a change that is mostly the exact reverse of most of a known fix, as when a stale file is
// committed. That needs no likeness of code, so it also covers large fixes, tiny functions and definitions.
// At most one for each function or definition.
std::vector<Finding> find_undone_fixes(const Knowledge& knowledge, const Changeset& changeset);

}  // namespace dejabug
