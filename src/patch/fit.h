#pragma once

#include <span>

#include "patch/token_merge.h"

namespace dejabug {

// Whether the added tokens mean in `result` what they meant in the source, as far as the functions alone can
// tell: locals, their types, labels, loops, the signature and what it allows. `origins` has one entry for
// each token of `result`.
bool fits(const EditedFunction& source, const Function& target, const Function& result,
          std::span<const Merged::Origin> origins);

}  // namespace dejabug
