// Tells from the index alone which fixes before the closest version a tree may have lost.
//
// Most fixes are older than the tree. Reading each would be slow, and would mistake code that was rewritten
// since for code that lacks the fix.
#pragma once

#include <vector>

#include "index/knowledge.h"
#include "upstream/closest.h"

namespace dejabug {

// By commit: the tree differs from the base of `knowledge` in code that it edited, or the index cannot tell.
std::vector<bool> find_doubtful(const Knowledge& knowledge, const Inventory& inventory);

}  // namespace dejabug
