#pragma once

#include <optional>
#include <string>

#include "base/settings.h"
#include "git/repository.h"

namespace dejabug {

// The decoded text of a file that belongs to the project: from the work tree, or else from HEAD. `path` is
// relative to the root. Throws Error if it leads outside the repository.
std::optional<std::string> read_project_file(Repository& repository, const std::string& path);

// For a file that the settings name, and that therefore must exist.
std::string read_named_file(Repository& repository, const std::string& path);

Settings read_settings(Repository& repository);

}  // namespace dejabug
