#pragma once

#include <string>

namespace dejabug {

// Percent-encodes all but slashes and what RFC 3986 leaves unreserved.
std::string encode_path(const std::string& path);
std::string decode_path(const std::string& encoded);

// The path in `file:/a`, `file:///a` or `file://localhost/a`; empty for any other address.
std::string path_of_file_uri(const std::string& uri);

}  // namespace dejabug
