#pragma once

#include <string>
#include <string_view>

namespace dejabug {

// The bytes for `text`, which is an edit of what `bytes` decode to. The byte order mark and the lines that
// are kept stay as they were, and a new line ends like its neighbour. `bytes` are neither UTF-16 nor end
// lines in CR.
std::string stored_like(const std::string& bytes, std::string_view text);

}  // namespace dejabug
