// What later history did to a statement. It looks into the future, so nothing here may reach a verdict.
#pragma once

#include <cstdint>

#include "history/ancestry.h"
#include "index/index.h"

namespace dejabug {

struct Fate {
  enum Outcome : uint8_t { Unconfirmed, SameEdit, OtherFix };

  Outcome outcome = Unconfirmed;
  uint32_t commit = kNone;
};

// Follows the statement at `at` in a version, as the commit `since` left it at `path`, through the changes of
// `all`, until one makes a tweak with this identity there. It reads only the index.
Fate fate_of(const Index& index, const Ancestry& all, uint32_t version, uint32_t path, uint32_t since,
             uint32_t at, uint32_t tweak);

}  // namespace dejabug
