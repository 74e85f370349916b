#include "syntax/source_file.h"

#include <algorithm>

#include "base/limits.h"
#include "base/pattern.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr size_t kHeadBytes = 3000;
constexpr size_t kMinifiedLineBytes = 400;

bool looks_generated(std::string_view text) {
  static const Pattern mark(
      R"((?im)^\W*(?:@generated|<auto-?generated|code generated .* do not edit|)"
      R"((?:note: |warning: )?this (?:file|class|code|source)\w* (?:is|was|has been) (?:an? )?(?:auto\w*|mechanically|machine|programmatically)?[- ]?generated|)"
      R"((?:auto\w*[- ]?)?generated (?:by|from|code|file|automatically)\b|a bison parser, made by|do not (?:edit|modify)\W*$))");
  const std::string_view head = text.substr(0, kHeadBytes);
  const std::string_view start = text.substr(0, 8 * kHeadBytes);
  return mark.found_in(head) || start.size() > kMinifiedLineBytes * (std::ranges::count(start, '\n') + 5);
}

}  // namespace

SourceFile SourceFile::too_large() {
  return {.unusable = fmt::format("larger than {} MB", limits::kFileBytes >> 20)};
}

SourceFile SourceFile::from_bytes(const Language& language, std::string bytes) {
  if (bytes.size() > limits::kFileBytes) return too_large();
  SourceFile file{.language = &language};
  const size_t line_end = bytes.find('\n');
  // In UTF-16 a zero byte stands between the two.
  const size_t unit = is_utf16(bytes) ? 2 : 1;
  file.uses_crlf = line_end != std::string::npos && line_end >= unit && bytes[line_end - unit] == '\r';
  try {
    file.text = decode_text(std::move(bytes));
  } catch (const Error& error) {
    return {.unusable = error.what()};
  }
  if (std::string_view(file.text).substr(0, 100).find('\0') != std::string_view::npos) {
    return {.unusable = "binary, or UTF-16 without a byte order mark"};
  }
  file.generated = looks_generated(file.text);
  file.outline = outline_of(language, file.text);
  return file;
}

SourceFile SourceFile::from_path(const std::string& path) {
  const Language* language = language_of_path(path);
  if (language == nullptr) throw Error("{} is not in a language that dejabug reads", path);
  SourceFile file = from_bytes(*language, read_file(path, limits::kFileBytes + 1));
  if (!file.unusable.empty()) throw Error("cannot use {}: {}", path, file.unusable);
  return file;
}

bool is_test_path(std::string_view path) {
  static const Pattern pattern(
      R"((?:^|/)(?:(?i:tests?|testsuite|testing|specs?|__tests__|testdata|fixtures|benches|benchmarks?|e2e|jmh)|[\w.]+(?:Tests?|Specs)|[\w-]+[-_]tests?|[\w-]*test-\w+)/|)"
      R"((?:^|/)(?:test[_-][^/]*|Test[A-Z][^/]*|tests?\.\w+|conftest\.py)$|(?:[_.-](?:tests?|spec|unittest)|[a-z0-9](?:Tests?|TestCase|IT))\.\w+$)");
  return pattern.found_in(path);
}

bool is_example_path(std::string_view path) {
  static const Pattern pattern(R"((?i)(?:^|/)(?:examples?|samples?|demos?|docs?)/)");
  // In a Java package such as com/example, the word says nothing about the file.
  return pattern.found_in(path) && path.find("com/example/") == std::string_view::npos &&
         path.find("org/example/") == std::string_view::npos;
}

bool is_vendored_path(std::string_view path) {
  static const Pattern pattern(
      R"((?i)(?:^|/)(?:vendor|vendored|_vendor|third[_-]?party|3rd[_-]?party|node_modules|bower_components|site-packages|generated|generated-sources|dist)/|)"
      R"(^(?:deps|external|extern)/|[.-]min\.js$|\.pb\.(?:go|cc|h)$|_pb2(?:_grpc)?\.py$|\.(?:designer|generated|g)\.cs$)");
  return pattern.found_in(path);
}

bool is_test(std::string_view path, std::string_view function_name) {
  return function_name.starts_with("tests.") || function_name.starts_with("test.") || is_test_path(path);
}

}  // namespace dejabug
