#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "upstream/fix.h"

namespace dejabug {

// The changes in a unified diff, in the output of `git show` or `git log -p`, or in an mbox of `git
// format-patch`. `text` is decoded, and `name` is its file's. Throws Error, with the line, if it has no hunk
// or one is broken.
std::vector<UpstreamFix> parse_patch(std::string_view text, const std::string& name);

}  // namespace dejabug
