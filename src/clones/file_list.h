#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "changes/sources.h"

namespace dejabug {

struct ListedFile {
  enum Origin : uint8_t { Unknown, Own, Foreign };  // Foreign code is generated or vendored.

  std::string path;  // Relative to the working directory.
  Origin origin = Unknown;
  bool in_tests = false;  // Or in examples.
  std::string blob;       // Empty for a file on disk.
  bool is_test = false;   // Also in vendored code.
};

struct FileList {
  std::vector<ListedFile> files;  // By path, each once.
  std::vector<Skipped> skipped;
  LeftOut left_out;
};

// The source files under the paths. In a repository these are the files that git does not ignore. `settings`
// are those of the repository at `home`. Symbolic links inside a folder are not followed. Throws Error if a
// path does not exist.
FileList list_source_files(const std::vector<std::string>& paths, const Settings& settings,
                           const std::filesystem::path& home);

// As they were in a commit.
FileList list_past_files(const std::vector<std::string>& paths, const Settings& settings,
                         Repository& repository, const std::string& revision);

}  // namespace dejabug
