#pragma once

#include <filesystem>

namespace dejabug {

// Makes the pre-commit hook run dejabug, and returns its path. An existing hook keeps working: a shell script
// gains a marked block, and anything else is renamed and called from a new script.
std::filesystem::path install_hook();

// Leaves things as they were before `install_hook`. Returns false if it was not installed.
bool uninstall_hook();

// Starts `dejabug index` so that it outlives this process and holds none of its streams.
void index_in_background();

}  // namespace dejabug
