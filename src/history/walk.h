#pragma once

#include <functional>
#include <string>
#include <vector>

#include "git/file_changes.h"

namespace dejabug {

struct WalkedCommit {
  std::string id;
  std::string first_parent;  // Only of a merge.
};

struct CommitFiles {
  FileChanges own;  // Of a merge, the files that differ from all parents.
  FileChanges net;  // Only of a merge: those that differ from the first parent.
};

// Runs on any thread for the commit at `position`, and returns what must then run in order.
using CommitVisitor = std::function<std::function<void()>(size_t position, CommitFiles files)>;

// Visits the commits in parallel, a few at a time, with a progress bar.
void walk_commits(const Repository& repository, const std::vector<WalkedCommit>& commits,
                  std::string activity, const CommitVisitor& visit);

}  // namespace dejabug
