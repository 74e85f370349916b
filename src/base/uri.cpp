#include "base/uri.h"

#include <absl/strings/str_replace.h>
#include <curl/curl.h>

#include <memory>

#include "base/pattern.h"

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

std::string path_of_file_uri(const std::string& uri) {
  static const Pattern local_file(R"((?is)file:(?://(?:localhost)?(/.*)|(/[^/].*)))");
  std::string after_host;
  std::string without_host;
  return RE2::FullMatch(uri, local_file, &after_host, &without_host) ? decode_path(after_host + without_host)
                                                                     : "";
}

}  // namespace dejabug
