#pragma once

#include <string>

#include "app/missing.h"
#include "base/json.h"
#include "report/formats.h"
#include "report/terminal.h"

namespace dejabug {

enum class Listing : uint8_t { Open, All };

// One line for each fix, security fixes first, and then the counts.
void show_missing(Terminal& out, const MissingFixes& fixes, Listing listing);

Json to_json(const MissingFixes& fixes, Listing listing = Listing::All);

// The open fixes.
Page page_of(const MissingFixes& fixes, Audience audience);

// The fixes that the code lacks, oldest first. Says on standard error what they need that is not among them.
std::string to_commit_list(const MissingFixes& fixes);

// The fixes that carry over whole, for `git apply`. Says on standard error how many do not.
std::string to_patch(const MissingFixes& fixes);

}  // namespace dejabug
