#pragma once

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
};

struct FileList {
  std::vector<ListedFile> files;  // By path, each once.
  std::vector<Skipped> skipped;
};

// The source files under the paths. In a repository these are the files that git does not ignore, and
// the attributes linguist-generated and linguist-vendored are honoured. Symbolic links inside a folder are
// not followed. Throws Error if a path does not exist.
FileList list_source_files(const std::vector<std::string>& paths);

// As they were in a commit.
FileList list_past_files(const std::vector<std::string>& paths, Repository& repository,
                         const std::string& revision);

}  // namespace dejabug
