#pragma once

#include <string>

#include "baseline/baseline.h"
#include "changes/snapshot.h"
#include "detect/findings.h"

namespace dejabug {

// A hash of the code that a finding is about, and of the edit that the code lacks. Names of files, functions
// and locals, lines and commits do not count. Baselines store it, so it must never change.
std::string identity_of(const Finding& finding);

// A warning or note, or else a lead, which is about its one copy alone.
enum class Rank : uint8_t { Finding, Lead };

// The entry that accepts it.
Baseline::Entry entry_of(const Finding& finding, Rank rank);

// Eight digits that a person can type. They last as long as its entry stays the same.
std::string id_of(const Finding& finding, Rank rank);

// Takes the accepted findings out of the report. An entry accepts one finding: in its own function, or
// anywhere once `files` no longer have that function. Entries that were used are brought up to date.
void drop_accepted(Baseline& baseline, const Snapshot& files, Report& report);

// Returns how many.
size_t accept_warnings(Baseline& baseline, const Report& report);

}  // namespace dejabug
