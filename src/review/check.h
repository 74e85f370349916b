#pragma once

#include <optional>
#include <string>
#include <vector>

#include "git/project_files.h"
#include "review/reviewer.h"

namespace dejabug {

// A repository with its settings: what every command on history starts from.
struct Project {
  Repository repository;
  Settings settings = read_settings(repository);
  Sources sources{repository};
  bool in_hook = false;  // Then it never waits for an index, and keeps what the history lacks to itself.

  // Says on standard error what the history lacks.
  std::unique_ptr<Index> open_index(const std::vector<std::string>& tips, IndexNeeds needs = {});
  // For work that cannot start again: the index of HEAD, read through, and rebuilt if it is damaged.
  std::unique_ptr<Index> open_sound_index(const IndexNeeds& needs = {});
  // HEAD, or nothing before the first commit.
  std::vector<std::string> head();
};

// A change, and the history that may judge it.
struct Subject {
  std::optional<std::string> commit;
  std::string base;  // Empty for a first commit.
  std::vector<std::string> tips;
  FileChanges files;
  std::string emptiness;  // Why there is nothing to look at; usually empty.
};

// `revision` is empty for the staged change, a commit, or A..B. `histories` name further history to use.
Subject find_subject(Repository& repository, const std::string& revision,
                     const std::vector<std::string>& histories);

// Throws Error if the change has source files and none could be read.
Report check(Project& project, const Subject& subject, const ReviewOptions& options);

// A commit's whole tree, for an audit.
Subject find_tree(Repository& repository, const std::string& revision,
                  const std::vector<std::string>& histories);

Report audit(Project& project, const Subject& subject, const ReviewOptions& options);

}  // namespace dejabug
