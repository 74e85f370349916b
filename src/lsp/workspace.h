#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "app/live_project.h"
#include "report/diagnostic.h"

namespace dejabug {

// The editor's open files, which may lie in several repositories. Paths are absolute and canonical.
class Workspace {
 public:
  void set(const std::filesystem::path& path, std::string text);
  void close(const std::filesystem::path& path);

  struct Outcome {
    std::vector<Diagnostic> diagnostics;  // With absolute paths.
    std::map<std::filesystem::path, std::string>
        errors;  // By the root of a repository that could not be checked.
  };

  // In each repository, checks all that differs from HEAD, saved or not, as one change.
  Outcome check_all();

 private:
  struct Checkout {
    std::unique_ptr<LiveProject> project;
    Buffers buffers;
  };

  static std::vector<Diagnostic> check_one(const std::filesystem::path& root, Checkout& checkout);

  std::map<std::filesystem::path, std::filesystem::path> roots_;  // By folder; empty outside a repository.
  std::map<std::filesystem::path, Checkout> checkouts_;
};

}  // namespace dejabug
