#include "base/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <iconv.h>
#include <re2/re2.h>
#include <zlib.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/error.h"

namespace dejabug {
namespace {

std::string from_utf16(std::string& bytes) {
  const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
  std::string text(bytes.size() * 2, '\0');
  char* input = bytes.data();
  char* output = text.data();
  size_t input_left = bytes.size();
  size_t output_left = text.size();
  iconv(converter.get(), &input, &input_left, &output, &output_left);
  if (input_left != 0) throw Error("broken UTF-16 at byte {}", bytes.size() - input_left);
  text.resize(text.size() - output_left);
  return text;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, size_t enough) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      std::fopen(path == "-" ? "/dev/stdin" : path.c_str(), "rbe"), std::fclose);
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (file && bytes.size() < enough && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

std::string read_data(const std::filesystem::path& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      gzopen(path == "-" ? "/dev/stdin" : path.c_str(), "rbe"), gzclose);
  if (!file) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  std::string bytes;
  std::array<char, 1 << 16> block;
  for (int size = 0; (size = gzread(file.get(), block.data(), block.size())) > 0;)
    bytes.append(block.data(), size);
  int status = Z_OK;
  const char* cause = gzerror(file.get(), &status);
  if (status != Z_OK) throw Error("cannot read {}", cause);
  return decode_text(std::move(bytes));
}

std::string decode_text(std::string bytes) {
  if (is_utf16(bytes)) bytes = from_utf16(bytes);
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  if (bytes.find('\r') != std::string::npos) absl::StrReplaceAll({{"\r\n", "\n"}}, &bytes);
  if (has_bare_cr_ends(bytes)) std::ranges::replace(bytes, '\r', '\n');
  return bytes;
}

bool has_bare_cr_ends(std::string_view text) {
  return text.find('\r') != std::string_view::npos &&
         std::ranges::count(text, '\r') > 2 * std::ranges::count(text, '\n');
}

std::vector<std::string_view> split(std::string_view text, char terminator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const size_t end = std::min(text.find(terminator), text.size());
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string printable(std::string_view text) {
  std::string shown;
  const auto byte_at = [&](size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
  for (size_t i = 0; i < text.size(); ++i) {
    const int byte = byte_at(i);
    const bool is_c1_in_utf8 = byte == 0xc2 && byte_at(i + 1) >= 0x80 && byte_at(i + 1) < 0xa0;
    const bool is_bare_c1 = byte >= 0x80 && byte < 0xa0 && byte_at(i - 1) < 0x80;
    if (byte == '\t') {
      shown += "    ";
    } else if (byte < 0x20 || byte == 0x7f || is_bare_c1 || is_c1_in_utf8) {
      shown += fmt::format("\\x{:02x}", is_c1_in_utf8 ? byte_at(++i) : byte);
    } else {
      shown += text[i];
    }
  }
  return shown;
}

std::string_view trim(std::string_view text) {
  const auto trimmed = absl::StripAsciiWhitespace({text.data(), text.size()});
  return {trimmed.data(), trimmed.size()};
}

std::string lower_case(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

std::string counted(size_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", count, singular) : fmt::format("{} {}", count, plural);
}

std::string upper_case(std::string_view text) {
  return absl::AsciiStrToUpper({text.data(), text.size()});
}

std::string format_time(int64_t time, const char* format) {
  return absl::FormatTime(format, absl::FromUnixSeconds(time), absl::UTCTimeZone());
}

bool is_listed(std::string_view list, std::string_view word) {
  for (size_t at = 0; !word.empty() && (at = list.find(word, at)) != std::string_view::npos; ++at) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool is_under(std::string_view path, const std::vector<std::string>& roots) {
  return roots.empty() || std::ranges::any_of(roots, [&](const std::string& root) {
           return root.empty() ||
                  (path.starts_with(root) && (path.size() == root.size() || path[root.size()] == '/'));
         });
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return absl::ascii_isascii(byte); });
}

bool is_utf8(std::string_view text) {
  static const RE2 characters("(?s).*");
  return RE2::FullMatch({text.data(), text.size()}, characters);
}

}  // namespace dejabug
