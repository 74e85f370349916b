// Reads advisories in the Open Source Vulnerability format, https://ossf.github.io/osv-schema/.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace dejabug {

struct Advisory {
  std::vector<std::string> ids;  // Its own, then its aliases.
  std::vector<std::string>
      commits;  // The `fixed` events of its git ranges, and the commits that it links to as fixes.
};

// One record, a list of them, or the answer to a query, which has them under `vulns`. Those that were
// withdrawn are left out. Throws Error if it is none of these.
std::vector<Advisory> parse_osv(std::string_view json);

// A file, or the `.json` files under a folder.
std::vector<Advisory> read_osv(const std::filesystem::path& path);

}  // namespace dejabug
