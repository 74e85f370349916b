// The one place that says what a file is. The settings decide first, then the linguist attributes, and last
// a guess from the path and the text.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/settings.h"
#include "syntax/source_file.h"

namespace dejabug {

enum class FileKind : uint8_t {
  Product,
  Example,  // Or a build script.
  Test,
  LikelyVendored,  // By its path alone. A change to it is still checked: updating a copy can lose a local
                   // fix.
  Vendored,
  Generated,
  Excluded,
  OtherLanguage,
  NoCode,
};

// How many files a command passed over.
struct LeftOut {
  std::map<FileKind, size_t> files;

  // A file without an extension that was not opened is most likely no code, and is not counted.
  void add(FileKind kind, std::string_view unopened_path = ".") {
    if (kind != FileKind::NoCode && language_of_path(unopened_path) != &unknown_script()) files[kind] += 1;
  }
  size_t operator[](FileKind kind) const { return files.contains(kind) ? files.at(kind) : 0; }
};

// Thread-safe. The settings must outlive it.
class FileKinds {
 public:
  // Gives the text of a file by its path from the root; empty if there is none.
  using Reader = std::function<std::string(const std::string& path)>;

  // Without a reader, as for the index, neither attributes nor `paths.exclude` count.
  explicit FileKinds(const Settings& settings, Reader reader = {})
      : settings_(settings), reader_(std::move(reader)) {}

  // As far as can be told without the text. Guesses look only at the last `guessed_bytes` of the path.
  FileKind of_path(const std::string& path, size_t guessed_bytes = SIZE_MAX) const;
  // `by_path` is what `of_path` gave.
  FileKind of_file(const std::string& path, FileKind by_path, const SourceFile& file) const;
  // Whether the settings or attributes rule out that a program wrote it.
  bool is_surely_written(const std::string& path) const;

  // Whether the path, of code or not, belongs to the tests.
  bool is_of_tests(const std::string& path) const;

  // Differs whenever other settings would give another answer without a reader.
  uint64_t digest() const;

 private:
  struct Attributes {
    std::optional<bool> generated;
    std::optional<bool> vendored;
  };
  using Rules = std::vector<std::pair<std::string, Attributes>>;

  const Rules& rules_in(const std::string& folder) const;
  Attributes attributes_of(const std::string& path) const;

  const Settings& settings_;
  Reader reader_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Rules> rules_;
};

// Whether it is the project's own code, or a copy that the project may have changed, and no test.
constexpr bool is_reviewed(FileKind kind) {
  return kind == FileKind::Product || kind == FileKind::Example || kind == FileKind::LikelyVendored;
}

// Whether its header says that a program wrote it, or it is minified.
bool looks_generated(std::string_view text);

// As in Rust's `mod tests`.
bool is_in_test_module(std::string_view function_name);

}  // namespace dejabug
