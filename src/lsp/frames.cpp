#include "lsp/frames.h"

#include "base/error.h"
#include "base/pattern.h"

namespace dejabug {

std::optional<std::string> take_frame(std::string& received) {
  constexpr size_t kMaxHeaderBytes = 4096;
  constexpr size_t kMaxContentBytes = size_t{256} << 20;
  static const Pattern length_field(R"((?im)^content-length: *(\d{1,12}) *\r?$)");
  const size_t header_end = std::string_view(received).substr(0, kMaxHeaderBytes).find("\r\n\r\n");
  if (header_end == std::string::npos && received.size() < kMaxHeaderBytes) return std::nullopt;
  size_t length = 0;
  if (header_end == std::string::npos ||
      !RE2::PartialMatch(received.substr(0, header_end), length_field, &length) ||
      length > kMaxContentBytes) {
    throw Error("the editor sent a message without a usable Content-Length");
  }
  if (received.size() < header_end + 4 + length) return std::nullopt;
  std::string content = received.substr(header_end + 4, length);
  received.erase(0, header_end + 4 + length);
  return content;
}

std::string to_frame(const std::string& content) {
  return fmt::format("Content-Length: {}\r\n\r\n{}", content.size(), content);
}

}  // namespace dejabug
