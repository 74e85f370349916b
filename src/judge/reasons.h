#pragma once

#include <string>

#include "detect/evidence.h"

namespace dejabug {

// A clue in plain words; empty where its value would not read as a reason to look.
std::string reason_from(Clue::Id clue, const Evidence& evidence);
// The same, as a reason to doubt.
std::string doubt_from(Clue::Id clue, const Evidence& evidence);

}  // namespace dejabug
