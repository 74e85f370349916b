#pragma once

#include <string>
#include <vector>

#include "app/project.h"

namespace dejabug {

struct JudgedCommit {
  CommitInfo commit;
  Verdict::Level level;
  std::string reason;
};

// `range` is A..B, or one commit; empty for all that HEAD reaches. Newest first. Commits that are no fix are
// listed only `with_others`, or if named.
std::vector<JudgedCommit> judge_commits(Project& project, const std::string& range, bool with_others);

}  // namespace dejabug
