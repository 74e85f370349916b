#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace dejabug {

// The file's bytes; "-" is standard input. It may stop once it has `enough`. Throws Error with the cause.
std::string read_file(const std::filesystem::path& path, size_t enough = SIZE_MAX);

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

inline bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

// Whether lines end in CR alone, as on the old Mac OS. A stray CR among LFs ends no line, for git or a
// compiler.
bool has_bare_cr_ends(std::string_view text);

// Drops a byte order mark, makes every line end an LF, and converts UTF-16 that starts with a mark. All other
// bytes stay, so Latin-1 needs no guessing. Throws Error on broken UTF-16.
std::string decode_text(std::string bytes);

inline std::string read_text(const std::filesystem::path& path) {
  return decode_text(read_file(path));
}

// As read_text, for a data file that may be gzipped.
std::string read_data(const std::filesystem::path& path);

// The pieces that each end at a terminator, or at the end. The views point into `text`.
std::vector<std::string_view> split(std::string_view text, char terminator);

inline std::vector<std::string_view> split_lines(std::string_view text) {
  return split(text, '\n');
}

inline std::vector<std::string_view> words_of(std::string_view list) {
  return split(list, ' ');
}

// Spells out control characters, so that a repository's text cannot drive the terminal.
std::string printable(std::string_view text);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

// Seconds since 1970, in UTC, in a strftime format.
std::string format_time(int64_t time, const char* format = "%Y-%m-%d");

// "1 fix", "2 fixes". The plural defaults to the singular with an s.
std::string counted(size_t count, std::string_view singular, std::string_view plural = {});

inline bool is_any(std::string_view text, std::initializer_list<std::string_view> options) {
  return std::ranges::find(options, text) != options.end();
}

// Whether a list of words, separated by spaces, has this one.
bool is_listed(std::string_view list, std::string_view word);

// Whether a path is one of these, or in one. An empty one holds all, and so does an empty list.
bool is_under(std::string_view path, const std::vector<std::string>& roots);

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

constexpr bool is_word_byte(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
         byte == '_' || byte == '$' || static_cast<unsigned char>(byte) >= 0x80;
}

}  // namespace dejabug
