#pragma once

#include "upstream/closest.h"
#include "upstream/verdict.h"

namespace dejabug {

// Where the code stands that the verdict rests on: one place for each function.
std::vector<FixPlace> places_of(const FixVerdict& verdict, Units& units);

}  // namespace dejabug
