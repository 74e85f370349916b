#pragma once

#include <span>
#include <string>
#include <string_view>

namespace dejabug {

// Whether a .gitignore with these lines, at the root, would ignore the file. The last line that matches
// decides, and `!` takes a match back, unless a folder above the file is ignored.
bool is_ignored(std::span<const std::string> lines, std::string_view path);

}  // namespace dejabug
