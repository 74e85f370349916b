#include "syntax/source_file.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace dejabug {

SourceFile SourceFile::too_large() {
  return {.unusable = fmt::format("larger than {} MB", limits::kFileBytes >> 20)};
}

SourceFile SourceFile::from_bytes(const Language& expected, std::string bytes) {
  if (&expected == &unknown_script() && language_of_text(expected, bytes) == nullptr)
    return {.unusable = std::string(bytes.starts_with("#!") ? kOtherScript : kNoCode)};
  if (bytes.size() > limits::kFileBytes) return too_large();
  SourceFile file;
  const size_t line_end = bytes.find('\n');
  // In UTF-16 a zero byte stands between the two.
  const size_t unit = is_utf16(bytes) ? 2 : 1;
  if (line_end != std::string::npos && line_end >= unit && bytes[line_end - unit] == '\r')
    file.line_end = "\r\n";
  if (has_bare_cr_ends(bytes)) file.line_end = "\r";
  try {
    file.text = decode_text(std::move(bytes));
  } catch (const Error& error) {
    return {.unusable = error.what()};
  }
  if (std::string_view(file.text).substr(0, 100).find('\0') != std::string_view::npos) {
    return {.unusable = "binary, or UTF-16 without a byte order mark"};
  }
  file.language = language_of_text(expected, file.text);
  file.outline = outline_of(*file.language, file.text);
  return file;
}

SourceFile SourceFile::from_path(const std::string& path) {
  const Language* language = language_of_path(path);
  if (language == nullptr) throw Error("{} is not in a language that dejabug reads", path);
  SourceFile file = from_bytes(*language, read_file(path, limits::kFileBytes + 1));
  if (!file.unusable.empty()) throw Error("cannot use {}: {}", path, file.unusable);
  return file;
}

}  // namespace dejabug
