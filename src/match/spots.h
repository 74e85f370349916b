// Finds where in a function the tweaks of an edit could be made.
//
// `match_edits` asks whether a function has an edit's whole old side, which is what a patch needs. This asks
// much less, so that one statement or one call is enough, and leaves it to the judge to say what that means.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "changes/tweak.h"
#include "match/aligner.h"

namespace dejabug {

// How closely a statement stands for another.
enum class Fit : uint8_t {
  None,
  Alike,
  Call,    // It calls what the edited one does.
  Phrase,  // It has the tokens around the change.
  Same,    // But for the names of locals.
};

struct Spot {
  uint32_t tweak = 0;
  Fit fit = Fit::None;
  uint32_t anchor = 0;   // The statement of the old source that was looked for.
  uint32_t matched = 0;  // The statement of the target that stands for it.
  uint32_t rivals = 0;   // Other places in the target that fit as well.
  Site site;             // Its statements are the matched one, or for an insertion the gap beside it.

  // Whether the code beside it agrees too.
  bool is_firm() const { return site.adjacent == 2 || (fit >= Fit::Phrase && site.adjacent == 1); }
};

// The statements that mark a tweak's place: the edited one, or those on both sides of a gap.
std::vector<uint32_t> anchors_of(const Function& before, const Tweak& tweak);

// The best few for each tweak, among the places that `admits` accepts; the most code in common first.
std::vector<Spot> find_spots(const Function& before, const Function& after, std::span<const Tweak> tweaks,
                             const Function& target, const std::function<bool(Range)>& admits);

// The statements from a spot to the firm spots of other tweaks near it.
Range stretch_around(const Spot& spot, std::span<const Spot> spots);

// Whether the ranges overlap. An empty one, which is a gap, need only be next to the other.
bool touches(Range a, Range b);

}  // namespace dejabug
