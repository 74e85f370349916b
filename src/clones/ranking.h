#pragma once

#include <vector>

#include "clones/groups.h"

namespace dejabug {

// From this `shared_text` up, two functions are copies rather than look-alikes.
constexpr double kTrueCopyText = 0.45;

// Judges each group's noise and gain, sorts them, and drops those that lie inside a better one.
Clones rank_groups(const Corpus& corpus, std::vector<CloneGroup> groups, Noises noises);

}  // namespace dejabug
