#pragma once

#include <vector>

#include "review/findings.h"

namespace dejabug {

// A nested function's code is also that of the function around it, and one copy may lack an edit that was
// made in several functions. Either is said once.
void drop_repeats(std::vector<Finding>& findings);

// Where the matcher found the same edit, its finding stays. Copies need not follow a change in doubt.
void add_undone(std::vector<Finding>& findings, std::vector<Finding> undone);

// A large change has many risky functions, and a note on each would rank nothing.
void keep_riskiest(std::vector<Finding>& findings);

}  // namespace dejabug
