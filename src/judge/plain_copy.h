#pragma once

#include "detect/evidence.h"

namespace dejabug {

// Whether a small edit was made to one of two copies, the other has had no edit of its own, and no clue
// speaks against it. Such cases are too rare for the trees to learn, and about half of them are true.
//
// `probability` is that of the trees, which can rule out an old copy. They cannot rule out one that was
// just pasted, so that a user who pastes fixed code gets the same answer from every model.
bool is_plain_copy(const Evidence& evidence, double probability);

}  // namespace dejabug
