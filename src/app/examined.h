#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "app/project.h"
#include "baseline/baseline.h"
#include "upstream/survey.h"

namespace dejabug {

// The code in which `missing` looks for fixes: a revision, or files on disk that need not be in git. Its
// paths are from the root of the repository around it, or else from the working directory.
class Examined {
 public:
  // `paths` are from the working directory. Throws Error if they hold no source file.
  Examined(const std::vector<std::string>& paths, const std::string& revision);

  const AtomTree& tree() const { return *tree_; }
  const std::string& name() const { return name_; }
  const OwnHistory& history() const { return history_; }
  // Null outside git.
  Repository* repository() const { return project_ ? &project_->repository : nullptr; }
  // Reads every file.
  std::vector<Skipped> skipped() const;
  // A file of the tree as it is stored.
  std::string bytes_of(const std::string& path) const;

  Baseline baseline() const;
  void save(const Baseline& baseline) const;

 private:
  void list_revision(const std::vector<std::string>& paths, const std::string& revision);
  void list_folders(const std::vector<std::string>& paths);
  std::string from_root(const std::string& path) const;

  std::unique_ptr<Project> project_;
  std::filesystem::path root_;
  bool is_on_disk_;
  std::string name_;
  OwnHistory history_;
  std::vector<Skipped> skipped_;
  std::unique_ptr<AtomTree> tree_;
};

}  // namespace dejabug
