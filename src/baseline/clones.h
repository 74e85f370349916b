// Which clone groups were there before: in the baseline, or in an earlier commit.
//
// A group has one entry for each copy, all with the group's hash. It stays accepted while its copies are
// edited, renamed or moved, until it has a copy more than it had.
#pragma once

#include <string>

#include "baseline/baseline.h"
#include "clones/groups.h"

namespace dejabug {

// A hash of the copies' code, without their names or places.
std::string identity_of(const Corpus& corpus, const CloneGroup& group);

// What a search found, and where. The parts must outlive it.
struct CloneFindings {
  const Surroundings& surroundings;
  const Corpus& corpus;
  Clones& clones;
  std::string_view kind;  // Of its entries: each kind of search has its own.
};

// Takes the accepted groups out. In the others, a copy that is new comes first.
void drop_accepted(const Baseline& baseline, const CloneFindings& found);

// As `drop_accepted`, for what `past` had too.
void drop_older(const CloneFindings& past, const CloneFindings& found);

enum class StaleGroups : uint8_t { Keep, Erase };

// Accepts every group. With Erase, a group that is gone loses its entries if all of its files were searched.
void accept_groups(Baseline& baseline, const CloneFindings& found, StaleGroups stale);

}  // namespace dejabug
