#pragma once

#include <string>

#include "app/hindsight.h"
#include "detect/findings.h"
#include "report/terminal.h"

namespace dejabug {

// Findings as a compiler would report them, then what was skipped.
void show_findings(Terminal& out, const Report& report);
void show_skipped(Terminal& out, const std::vector<Skipped>& skipped);

// One sentence: how many of the warnings later history confirmed.
std::string confirmed_share(const ReplaySummary& summary);
// How many commits got a warning or a lead.
std::string warning_rate(const ReplaySummary& summary);

// Shows the `shown` best catches in full.
void show_replay(Terminal& out, const ReplaySummary& summary, size_t shown);

}  // namespace dejabug
