#pragma once

#include <memory>
#include <string>
#include <vector>

#include "detect/evidence.h"
#include "history/fix_rules.h"
#include "history/history.h"
#include "index/past_fix.h"
#include "match/spots.h"

namespace dejabug {

// An edited function whose edit other code may need too: one of the change under review, or a past fix.
struct Precedent {
  std::shared_ptr<const PastFix> code;       // It names no commit for the change under review.
  const FunctionChange* reviewed = nullptr;  // Null for a past fix.
  const Change* fix = nullptr;               // Null but for a past fix of this repository.
  std::optional<Verdict> verdict;            // On the commit of a past fix.
  std::vector<const Change*> past;           // What led to the old version, newest first.
};

// A function that may need a precedent's edit.
struct Target {
  FunctionPointer code;
  std::string path;
  uint32_t version = kNone;                // What the base has of it.
  const FunctionChange* change = nullptr;  // If the change under review touches it.
  std::vector<const Change*> past;
  PlacedFunction placed;  // In an audit, which has read its file already.
  // For training: the change does edit it, and `code` is the old version, to be seen as if it were forgotten.
  bool is_hidden = false;
};

// A place that may need an edit, and all that is known about that. Its pointers last as long as the
// changeset and the index.
struct Candidate {
  std::shared_ptr<const Precedent> precedent;
  std::shared_ptr<const Target> target;
  uint32_t tweak_number = 0;
  Range statements;  // Of the target; empty for a gap.
  Range stretch;     // Those, and the spots of other tweaks near them.
  Evidence evidence;
  double probability = 0;  // For the judge to fill in.

  const Tweak& tweak() const { return precedent->code->tweaks[tweak_number]; }
  bool is_of_past_fix() const { return precedent->reviewed == nullptr; }
};

}  // namespace dejabug
