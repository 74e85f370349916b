#pragma once

#include "detect/evidence.h"

namespace dejabug {

// Whether a small edit was made to one of two copies, the other has had no edit of its own, and no clue
// speaks against it. Such cases are too rare for the trees to learn, and about half of them are true.
//
// `probability` is that of the trees, which can rule out an old copy. They cannot rule out one that was
// just pasted, so that a user who pastes fixed code gets the same answer from every model.
bool is_plain_copy(const Evidence& evidence, double probability);

// Whether a change writes the old code of a past fix with all that stood around it. At least one in ten of
// these is true, whatever the fix was like, which is enough for a lead.
bool repeats_old_code(const Evidence& evidence);

}  // namespace dejabug
