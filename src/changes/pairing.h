#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "syntax/function.h"

namespace dejabug {

struct FileFunction {
  uint32_t file;
  PlacedFunction placed;
};

// Either may be null. They point into the arguments of `pair_functions`.
using FunctionPair = std::pair<const FileFunction*, const FileFunction*>;

// Says which added function continues which removed one: by equal content, then by name, then by shared
// statements. Every function appears once. Linear in their number.
std::vector<FunctionPair> pair_functions(const std::vector<FileFunction>& removed,
                                         const std::vector<FileFunction>& added);

}  // namespace dejabug
