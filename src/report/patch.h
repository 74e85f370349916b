#pragma once

#include <string>

#include "detect/findings.h"

namespace dejabug {

// What gives a file, stored as `bytes`, the decoded text `after`. Empty, with a notice, where git could not
// apply it.
std::string file_patch(const std::string& path, const std::string& bytes, const std::string& after);

// Of places that have a suggestion. Where two are in one function, the second counts in `left_out`.
std::string patch_of(const std::vector<const Place*>& places, Sources& sources, size_t& left_out);

// The findings' suggestions as a patch for `git apply`, keeping each file's line ends and byte order mark.
// Says on standard error what it leaves out.
std::string to_patch(const Report& report, Sources& sources);

}  // namespace dejabug
