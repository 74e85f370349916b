#pragma once

#include <span>
#include <string>
#include <vector>

#include "detect/findings.h"

// Sentences that every format shares.
namespace dejabug {

std::string short_id(const std::string& id);

// Such as `1a2b3c4d5e (2019-03-02) "Fix the bound"`.
std::string describe(const CommitInfo& commit);
std::string describe(const PastFix& change);

// Such as `src/a.c:12`.
std::string position_of(const Place& place);

std::string headline(const Finding& finding);
// A lead is put as a question.
std::string question(const Finding& lead);

// What was examined and what was found, in one line.
std::string tally(const Report& report);
// A sentence with a space before it; empty if nothing was left out.
std::string describe(const LeftOut& left_out);

// Findings of one kind at one place stand together, the most confident first. Groups keep the report's order.
std::vector<std::vector<const Finding*>> group_by_place(const std::vector<Finding>& findings);

}  // namespace dejabug
