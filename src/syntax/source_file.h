#pragma once

#include <string>
#include <string_view>

#include "syntax/extract.h"
#include "syntax/outline.h"

namespace dejabug {

// Why a file without an extension is unusable: it is data, or a script for another interpreter.
constexpr std::string_view kNoCode = "it is not in a language that dejabug reads";
constexpr std::string_view kOtherScript = "it is a script in a language that dejabug does not read";

// A file's decoded text, cut into members but not yet parsed.
struct SourceFile {
  const Language* language = nullptr;
  std::string text;
  Outline outline;
  std::string unusable;              // Why it has no members, if it could not be read.
  std::string_view line_end = "\n";  // As it was saved.

  static SourceFile from_bytes(const Language& language, std::string bytes);
  static SourceFile too_large();
  // Throws Error where the others return an unusable file.
  static SourceFile from_path(const std::string& path);

  Extraction extract() const {
    return unusable.empty() ? settle(*language, text, extract_all(*language, text, outline)) : Extraction{};
  }
  bool is_code() const { return unusable != kNoCode && unusable != kOtherScript; }
  size_t bytes() const {
    return sizeof(SourceFile) + text.size() + (outline.members.size() * sizeof(Member));
  }
};

}  // namespace dejabug
