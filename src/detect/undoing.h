// Finds the fixes that a change takes out of the very functions that were fixed.
//
// That it does so is certain. What the code cannot show is whether the author meant to, so these findings do
// not go through the judge: the circumstances decide.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "changes/changeset.h"
#include "detect/findings.h"
#include "index/knowledge.h"

namespace dejabug {

// How a change came about.
struct Occasion {
  // Each parent of a merge, with all that differs from it.
  struct Side {
    std::string parent;
    FileChanges files;
  };

  std::string base;  // The commit that it is made on; empty for the first.
  std::vector<Side> sides;

  // What its author says of it; empty if nothing yet. It is seldom needed, and may cost a call of git.
  std::function<std::string()> message = [] { return ""; };
  // Where only some of the changed files are reviewed, all of them.
  const FileChanges* all_files = nullptr;
};

// Adds a warning for each fix that a merge or a stale file loses, and a lead where that is the change's
// evident point. It needs no likeness of code, so it covers large fixes, tiny functions and definitions too.
void add_lost_fixes(const Knowledge& knowledge, Sources& sources, const Changeset& changeset,
                    const Occasion& occasion, Report& report);

}  // namespace dejabug
