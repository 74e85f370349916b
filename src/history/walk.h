#pragma once

#include <functional>
#include <string>
#include <vector>

#include "changes/changeset.h"

namespace dejabug {

// Runs on any thread for the commit at `position`, and returns what must then run in order.
using CommitVisitor = std::function<std::function<void()>(size_t position, Changeset changeset)>;

// Reads the commits' changesets in parallel, a few at a time, with a progress bar.
void walk_commits(Sources& sources, const std::vector<std::string>& commits, TestFiles test_files,
                  std::string activity, const CommitVisitor& visit);

}  // namespace dejabug
