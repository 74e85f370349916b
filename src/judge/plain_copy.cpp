#include "judge/plain_copy.h"

#include <algorithm>

#include "match/spots.h"

namespace dejabug {
namespace {

// The least value of each.
constexpr std::pair<Clue::Id, float> kLikeness[] = {{Clue::kFit, static_cast<float>(Fit::Same)},
                                                    {Clue::kContext, 40},
                                                    {Clue::kContextShare, 0.8},
                                                    {Clue::kNearbySimilarity, 0.7},
                                                    {Clue::kMatchedShare, 0.99}};

constexpr Clue::Id kDoubts[] = {
    // The two have gone their own ways, or the edit may be meant for just one.
    Clue::kTargetEditedAlone, Clue::kTargetEdited, Clue::kTargetUndidIt, Clue::kSourceUndidIt,
    Clue::kOppositeNames, Clue::kSuitsSourceName, Clue::kSuitsTargetName, Clue::kSuitsSourceCode,
    Clue::kSuitsTargetCode, Clue::kLeftInSource,
    // The target lacks what it needs, may have it already, or is no second piece of code.
    Clue::kMissingOwnNames, Clue::kMissingLocals, Clue::kHasNewStatement, Clue::kHasNewNames,
    Clue::kIsNewCode, Clue::kSameFunction, Clue::kIsFixedFunction, Clue::kIsTable,
    // It looks like rewording, a refactoring or a feature.
    Clue::kIsWording, Clue::kOnlyText, Clue::kOnlyNames, Clue::kInHeader, Clue::kUsesNewParameter,
    Clue::kAddedFunctions, Clue::kRemovedFunctions};

bool is_fresh_paste(const Evidence& evidence) {
  // Where the project has lived with many unfixed copies since the fix, one more only follows its idiom.
  const bool is_idiom = evidence[Clue::kFixAgeDays] >= 1 && evidence[Clue::kOldHolders] > 2;
  return evidence[Clue::kTargetIdleDays] < 1 && !is_idiom;
}

bool is_small_fix(const Evidence& evidence) {
  if (evidence[Clue::kEditedFunctions] > 2 || evidence[Clue::kTweaks] > 2) return false;
  // A near twin is still one after a first edit that it did not get.
  const bool is_twin = evidence[Clue::kSimilarity] >= 0.95;
  if (evidence[Clue::kSourceEditedAlone] > (is_twin ? 1 : 0)) return false;
  if (evidence[Clue::kIsPastFix] > 0) return evidence[Clue::kFixKept] == 1;
  // No message says that this is a fix, so it must look more like one. Shortening code is mostly tidying.
  return evidence[Clue::kGrowth] >= 0.5 &&
         (evidence[Clue::kTweaks] == 1 || (is_twin && evidence[Clue::kEditedFunctions] <= 1));
}

}  // namespace

bool is_plain_copy(const Evidence& evidence, double probability) {
  if (probability < 0.25 && !is_fresh_paste(evidence)) return false;
  // Whatever stands in the gap may be another guard.
  if (evidence[Clue::kIsInsertion] > 0 && evidence[Clue::kEditBounds] < 2) return false;
  return std::ranges::all_of(kLikeness,
                             [&](const auto& least) { return evidence[least.first] >= least.second; }) &&
         std::ranges::all_of(kDoubts, [&](Clue::Id clue) { return evidence[clue] == 0; }) &&
         is_small_fix(evidence);
}

bool repeats_old_code(const Evidence& evidence) {
  return evidence[Clue::kIsPastFix] > 0 && evidence[Clue::kIsAudit] == 0 &&
         evidence[Clue::kIsFixedFunction] == 0 && evidence[Clue::kFit] == static_cast<float>(Fit::Same) &&
         evidence[Clue::kContextShare] >= 0.8 && evidence[Clue::kNearerToNew] <= 0;
}

}  // namespace dejabug
