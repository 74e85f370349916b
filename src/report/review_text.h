#pragma once

#include <string>

#include "app/hindsight.h"
#include "detect/findings.h"
#include "report/terminal.h"

namespace dejabug {

// Findings as a compiler would report them, then what was skipped.
void show_findings(Terminal& out, const Report& report);
void show_skipped(Terminal& out, const std::vector<Skipped>& skipped);

// For formats that have no place for them.
void notice_skipped(const std::vector<Skipped>& skipped);

// One sentence: how many of the warnings later history confirmed.
std::string confirmed_share(const ReplaySummary& summary);

// Shows the `shown` best catches in full.
void show_replay(Terminal& out, const ReplaySummary& summary, size_t shown);

}  // namespace dejabug
