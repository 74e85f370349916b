#pragma once

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <string>
#include <string_view>

namespace dejabug {

// Percent-encodes all but slashes and what RFC 3986 leaves unreserved.
inline std::string encode_path(std::string_view path) {
  std::string encoded;
  for (const char byte : path) {
    const auto code = static_cast<unsigned char>(byte);
    const bool is_plain =
        std::isalnum(code) != 0 || std::string_view("/-._~").find(byte) != std::string_view::npos;
    encoded += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", code);
  }
  return encoded;
}

inline std::string decode_path(std::string_view encoded) {
  std::string path;
  for (size_t i = 0; i < encoded.size(); ++i) {
    unsigned char code = encoded[i];
    if (code == '%' && i + 2 < encoded.size() &&
        std::from_chars(&encoded[i + 1], &encoded[i + 2] + 1, code, 16).ec == std::errc())
      i += 2;
    path += static_cast<char>(code);
  }
  return path;
}

}  // namespace dejabug
