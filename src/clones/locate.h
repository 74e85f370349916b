#pragma once

#include <string>

#include "syntax/function.h"

namespace dejabug {

struct LocatedFunction {
  std::string path;
  PlacedFunction function;
};

// Finds `FILE:LINE`, `FILE:NAME`, or a file's only function. Throws Error, listing the choices, if there is
// not exactly one.
LocatedFunction locate_function(const std::string& specifier);

}  // namespace dejabug
