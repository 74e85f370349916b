#pragma once

#include <vector>

#include "base/settings.h"
#include "detect/findings.h"

namespace dejabug {

// A nested function's code is also that of the function around it, and one copy may lack an edit that was
// made in several functions. Either is said once.
void drop_repeats(std::vector<Finding>& findings);

// Adds the undone fixes that the matcher has not already reported, and drops missed-copy findings in their
// functions: an edit that undoes a fix should not be copied.
void add_undone(std::vector<Finding>& findings, std::vector<Finding> undone);

// Keeps the three highest risk notes. With a note on every function, none would stand out.
void keep_riskiest(std::vector<Finding>& findings);

// Takes out what the settings or an ignore comment silence, and repeats.
void drop_unwanted(Sources& sources, const Settings& settings, Report& report);

}  // namespace dejabug
