#include "base/ignore_rules.h"

#include <fnmatch.h>

#include <vector>

#include "base/text.h"

namespace dejabug {
namespace {

// For each number of the path's leading parts, whether the pattern's parts match just those.
std::vector<bool> matching_lengths(std::string_view pattern, std::span<const std::string_view> parts) {
  std::vector<std::string_view> globs = split(pattern.substr(pattern.starts_with('/') ? 1 : 0), '/');
  if (pattern.find('/') == std::string_view::npos) globs.insert(globs.begin(), "**");
  std::vector<bool> matches(parts.size() + 1);
  matches[0] = true;
  for (const std::string_view& glob : globs) {
    const bool any_folders = glob.size() >= 2 && glob.find_first_not_of('*') == std::string_view::npos;
    // `a/**` matches what is inside a, but not a itself.
    if (!any_folders || &glob == &globs.back()) {
      for (size_t length = parts.size(); length > 0; --length)
        matches[length] = matches[length - 1] &&
                          fnmatch(std::string(glob).c_str(), std::string(parts[length - 1]).c_str(), 0) == 0;
      matches[0] = false;
    }
    for (size_t length = 1; any_folders && length <= parts.size(); ++length)
      matches[length] = matches[length] || matches[length - 1];
  }
  return matches;
}

}  // namespace

bool is_ignored(std::span<const std::string> lines, std::string_view path) {
  if (lines.empty()) return false;
  const std::vector<std::string_view> parts = split(path, '/');
  std::vector<bool> ignored(parts.size() + 1);
  for (std::string_view line : lines) {
    while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
    if (line.starts_with('#')) continue;
    const bool negated = line.starts_with('!');
    line.remove_prefix(negated ? 1 : 0);
    const bool only_folders = line.ends_with('/');
    line.remove_suffix(only_folders ? 1 : 0);
    if (line.empty()) continue;
    const std::vector<bool> matches = matching_lengths(line, parts);
    for (size_t length = 1; length + (only_folders ? 1 : 0) <= parts.size(); ++length) {
      if (matches[length]) ignored[length] = !negated;
    }
  }
  return std::find(ignored.begin(), ignored.end(), true) != ignored.end();
}

bool matches_attribute_pattern(std::string_view pattern, std::string_view path) {
  return !pattern.ends_with('/') && matching_lengths(pattern, split(path, '/')).back();
}

}  // namespace dejabug
