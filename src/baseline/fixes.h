#pragma once

#include <span>
#include <string>

#include "baseline/baseline.h"
#include "upstream/verdict.h"

namespace dejabug {

constexpr std::string_view kMissingFixKind = "missing-fix";

// The first 16 digits of its commit; for a plain diff, a hash of the lines that it changes. Baselines store
// it, so it must never change.
std::string identity_of(const UpstreamFix& fix);

Baseline::Entry entry_of(const FixVerdict& verdict);

// An entry accepts its fix wherever the code stands.
void mark_accepted(const Baseline& baseline, std::span<FixVerdict> verdicts);

// Adds the open ones, and returns how many.
size_t accept_fixes(Baseline& baseline, std::span<const FixVerdict> verdicts);

}  // namespace dejabug
