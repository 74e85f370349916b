#pragma once

#include <string>
#include <vector>

#include "detect/findings.h"
#include "git/file_changes.h"

namespace dejabug {

// Takes back each suggestion that needs a name which its file cannot see, once `changes` are made to `base`.
void confirm_suggestions(Sources& sources, const std::string& base, const FileChanges& changes,
                         std::vector<Finding>& findings);

}  // namespace dejabug
