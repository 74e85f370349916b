#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "app/subject.h"

namespace dejabug {

// The text of an editor's open files, by path from the root.
using Buffers = std::map<std::string, std::string>;

// The files on disk, as drafts of the project's sources. Looking again reads only those that have changed.
class WorkTree {
 public:
  // Throws Error in a bare repository.
  explicit WorkTree(Project& project);

  // All that differs from HEAD, untracked files included. Its drafts last until the next call.
  Subject subject(const Buffers& buffers = {});

 private:
  struct Draft {
    std::string object;
    std::filesystem::file_time_type written;  // Zero where that proves nothing.
    uintmax_t size = 0;
  };

  // Its object is empty if there is no such regular file.
  Draft read(const std::string& path);

  Project& project_;
  std::map<std::string, Draft> drafts_;
};

// For a command that looks once. `histories` are as for `find_subject`.
Subject find_work_tree(Project& project, const std::vector<std::string>& histories);

}  // namespace dejabug
