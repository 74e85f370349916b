#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/project.h"
#include "detect/undoing.h"

namespace dejabug {

// A change, and the history that may judge it.
struct Subject {
  std::optional<std::string> commit;
  std::string base;  // Empty for a first commit.
  std::vector<std::string> tips;
  FileChanges files;
  std::vector<Occasion::Side> sides;
  std::function<std::string()> message = [] { return ""; };  // See Occasion.
  std::string emptiness;  // Why there is nothing to look at; usually empty.
};

// `revision` is empty for the staged change, a commit, or A..B. `histories` name further history to use.
Subject find_subject(Repository& repository, const std::string& revision,
                     const std::vector<std::string>& histories);

// A commit's whole tree, for an audit.
Subject find_tree(Repository& repository, const std::string& revision,
                  const std::vector<std::string>& histories);

// All that differs from HEAD, on disk or in an editor's `buffers`, which are by path from the root.
Subject find_work_tree(Project& project, const std::map<std::string, std::string>& buffers);

}  // namespace dejabug
