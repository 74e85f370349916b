#pragma once

#include <optional>
#include <string>

#include "review/matcher.h"

namespace dejabug {

// The target's text with the source's edits made in the target's own names and indentation. Nothing unless
// every edit carries over, and the result parses into just the statements expected.
std::optional<std::string> carry_over(const EditedFunction& source, const Match& match,
                                      const Function& target);

}  // namespace dejabug
