// Checks the commits that a merge or a push is about to bring in, which may never have met the commit hook.
//
// Each is checked by itself, since a small edit is lost in the net change of many. A finding counts only if
// its code is still there at the end.
#pragma once

#include <string_view>

#include "app/check.h"

namespace dejabug {

// The staged change. In a merge, also the commits that it brings and no remote has.
Review check_commit(Project& project, const ReviewOptions& options);

// The commits that no remote has, of the `refs` that git gives to a pre-push hook.
Review check_push(Project& project, std::string_view refs, const ReviewOptions& options);

}  // namespace dejabug
