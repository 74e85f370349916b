#pragma once

#include <string>

namespace dejabug {

// Percent-encodes all but slashes and what RFC 3986 leaves unreserved.
std::string encode_path(const std::string& path);
std::string decode_path(const std::string& encoded);

}  // namespace dejabug
