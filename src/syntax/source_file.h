#pragma once

#include <string>
#include <string_view>

#include "syntax/extract.h"
#include "syntax/outline.h"

namespace dejabug {

// A file's decoded text, cut into members but not yet parsed.
struct SourceFile {
  const Language* language = nullptr;
  std::string text;
  Outline outline;
  std::string unusable;  // Why it has no members, if it could not be read.
  bool uses_crlf = false;
  bool generated = false;  // Written by a program: marked so, or minified.

  static SourceFile from_bytes(const Language& language, std::string bytes);
  static SourceFile too_large();
  // Throws Error where the others return an unusable file.
  static SourceFile from_path(const std::string& path);

  Extraction extract() const {
    return unusable.empty() ? extract_all(*language, text, outline) : Extraction{};
  }
  size_t bytes() const {
    return sizeof(SourceFile) + text.size() + (outline.members.size() * sizeof(Member));
  }
};

// What a path's conventions say of its file.
bool is_test_path(std::string_view path);
bool is_example_path(std::string_view path);
bool is_vendored_path(std::string_view path);

// Also true for a function in a module of tests.
bool is_test(std::string_view path, std::string_view function_name);

}  // namespace dejabug
