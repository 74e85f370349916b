#pragma once

#include "detect/evidence.h"

namespace dejabug {

// Whether a small edit was made to one of two copies, the other has had no edit of its own, and no clue speaks
// against it. About half of these are true. They are too rare for the trees to learn, and a user who
// pastes fixed code should get the same answer from every model, so the judge gives them even odds at least.
bool is_plain_copy(const Evidence& evidence);

}  // namespace dejabug
