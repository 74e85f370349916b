#pragma once

#include <vector>

#include "hook/managers.h"

namespace dejabug {

enum class PushHook : unsigned char { AsItIs, Add };

// Adds dejabug's lines to the hooks for commits and merges, and returns where. Throws Error, with nothing
// changed, where that could harm another hook; for the merge hook it only says so.
std::vector<HookHome> install_hooks(const Repository& repository, PushHook push);

// Returns whether there was anything to remove.
bool uninstall_hooks(const Repository& repository);

}  // namespace dejabug
