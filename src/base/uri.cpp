#include "base/uri.h"

#include <absl/strings/str_replace.h>
#include <curl/curl.h>

#include <memory>

namespace dejabug {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

}  // namespace

std::string encode_path(const std::string& path) {
  const CurlText encoded(curl_easy_escape(nullptr, path.c_str(), static_cast<int>(path.size())), curl_free);
  return encoded ? absl::StrReplaceAll(encoded.get(), {{"%2F", "/"}}) : "";
}

std::string decode_path(const std::string& encoded) {
  int size = 0;
  const CurlText path(curl_easy_unescape(nullptr, encoded.c_str(), static_cast<int>(encoded.size()), &size),
                      curl_free);
  return {path.get(), path.get() + size};
}

}  // namespace dejabug
