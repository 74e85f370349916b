#pragma once

#include <string>
#include <vector>

#include "git/file_changes.h"
#include "review/findings.h"

namespace dejabug {

// Takes back each suggestion that needs a name which its file cannot see, once `changes` are made to `base`.
void confirm_suggestions(Sources& sources, const std::string& base, const FileChanges& changes,
                         std::vector<Finding>& findings);

}  // namespace dejabug
