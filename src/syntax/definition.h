#pragma once

#include "syntax/function.h"
#include "syntax/outline.h"

namespace dejabug {

// A member that gives no unit, such as a type or a macro, in a function's form. It is only
// lexed, so it has no tree and no locals. Empty if it is past a function's limits.
PlacedFunction read_definition(const Language& language, std::string_view text, const Member& member);

}  // namespace dejabug
