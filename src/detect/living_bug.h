#pragma once

#include "detect/known_bug.h"
#include "history/version_reader.h"

namespace dejabug {

// Whether an audit should report the site. Old code was perhaps looked at when the fix was made, so an
// audit is stricter than a check: the function must be a near copy, and the fix must still be in place.
bool lives_on(const Knowledge& knowledge, VersionReader& versions, const Place& place,
              const RankedFix& proposed, const Site& site);

}  // namespace dejabug
