#pragma once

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
  std::vector<std::string> paths;  // From the root. If there are any, only the files under them are judged.
  std::string emptiness;           // Why there is nothing to look at; usually empty.
};

// `revision` is empty for the staged change, a commit, or A..B. `histories` name further history to use.
Subject find_subject(Repository& repository, const std::string& revision,
                     const std::vector<std::string>& histories);

// A commit's whole tree, for an audit.
Subject find_tree(Repository& repository, const std::string& revision,
                  const std::vector<std::string>& histories);

// Makes it about these paths alone, which are from the working directory. Throws Error if one does not exist.
void narrow(Subject& subject, Repository& repository, const std::vector<std::string>& paths);

}  // namespace dejabug
