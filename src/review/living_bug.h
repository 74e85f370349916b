#pragma once

#include "history/version_reader.h"
#include "review/known_bug.h"

namespace dejabug {

// Whether an audit should report the site. It meets code that has stood for a while, and that was perhaps
// seen when the fix was made. So it wants a real copy, of a fix that still stands.
bool lives_on(const Knowledge& knowledge, VersionReader& versions, const Place& place,
              const Neighbour& neighbour, const Site& site);

}  // namespace dejabug
