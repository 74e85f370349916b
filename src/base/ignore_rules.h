#pragma once

#include <span>
#include <string>
#include <string_view>

namespace dejabug {

// Whether a .gitignore with these lines, at the root, would ignore the file. The last line that matches
// decides, and `!` takes a match back, unless a folder above the file is ignored.
bool is_ignored(std::span<const std::string> lines, std::string_view path);

// Whether a pattern of a .gitattributes file covers the path. Unlike in .gitignore, a folder does not cover
// its files.
bool matches_attribute_pattern(std::string_view pattern, std::string_view path);

}  // namespace dejabug
