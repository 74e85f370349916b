#pragma once

#include <cstdint>
#include <utility>

#include "clones/fingerprint.h"

namespace dejabug {

// What the function alone shows: whether it is trivial, a table or boilerplate.
Noise noise_of(const Function& function);

// See Fingerprint::Facts.
std::pair<uint32_t, uint16_t> stem_and_primitives(const Function& function);

}  // namespace dejabug
