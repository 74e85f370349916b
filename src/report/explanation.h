#pragma once

#include "app/explain.h"
#include "base/json.h"
#include "baseline/findings.h"
#include "report/terminal.h"

namespace dejabug {

// Shows the `limit` likeliest candidates.
void show_explanation(Terminal& out, const Explanation& explanation, size_t limit);

Json to_json(const Explanation& explanation);

// A finding for a reader who cannot look things up cheaply: with its evidence, and both pieces of code.
Json candidate_json(const Finding& finding, Rank rank);

}  // namespace dejabug
