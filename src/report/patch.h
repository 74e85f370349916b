#pragma once

#include <string>

#include "detect/findings.h"
#include "git/repository.h"

namespace dejabug {

// The findings' suggestions as a patch for `git apply`, keeping each file's line ends and byte order mark.
// Says on standard error what it leaves out.
std::string to_patch(const Report& report, Repository& repository);

}  // namespace dejabug
