#include "judge/reasons.h"

#include <fmt/format.h>

#include "base/text.h"
#include "match/spots.h"

namespace dejabug {

std::string reason_from(Clue::Id clue, const Evidence& evidence) {
  const float value = evidence[clue];
  const auto count = static_cast<size_t>(std::max(value, 0.0F));
  const auto when = [](bool holds, std::string text) { return holds ? std::move(text) : ""; };
  const bool same_statement = evidence[Clue::kFit] == static_cast<float>(Fit::Same);
  const auto equal_around = static_cast<size_t>(evidence[Clue::kEqualBefore] + evidence[Clue::kEqualAfter]);
  switch (clue) {
    case Clue::kOldHolders:
    case Clue::kPhraseHolders:
      return when(same_statement && evidence[Clue::kOldHolders] == 1, "no other function has this statement");
    case Clue::kNewShare:
    case Clue::kNewHolders:
      return when(evidence[Clue::kNewShare] >= 0.5, "most uses of this code already have the new form");
    case Clue::kSameFixes:
    case Clue::kSameEdits:
      return when(
          evidence[Clue::kSameFixes] > 0,
          fmt::format("{} made the same edit",
                      counted(static_cast<size_t>(evidence[Clue::kSameFixes]), "other fix", "other fixes")));
    case Clue::kContext:
    case Clue::kContextShare:
    case Clue::kRareContext:
    case Clue::kEqualBefore:
    case Clue::kEqualAfter:
    case Clue::kKernelOld:
      return when(equal_around >= 2,
                  fmt::format("the {} statements around it are the same too", equal_around));
    case Clue::kSimilarity:
      return when(value >= 0.6, fmt::format("the two functions are {:.0f}% alike", 100 * value));
    case Clue::kMatchedShare:
      return when(value > 0.99 && evidence[Clue::kTweaks] > 1, "every part of the edit fits here");
    case Clue::kSameOrigins:
    case Clue::kWorstOrigin:
      return when(evidence[Clue::kWorstOrigin] == 1, "its values come from the same calls and types");
    case Clue::kSameName:
    case Clue::kNameLikeness:
      return when(evidence[Clue::kSameName] > 0 &&
                      evidence[Clue::kSameFunction] + evidence[Clue::kIsFixedFunction] == 0,
                  "the two functions have the same name");
    case Clue::kEditedAlike:
      return when(count > 0, fmt::format("the two have got the same edit {} before", counted(count, "time")));
    case Clue::kEditedTogether:
      return when(count > 1, fmt::format("{} commits have edited both", count));
    case Clue::kSameInChange:
      return when(count > 0,
                  fmt::format("the same commit made this edit in {}", counted(count, "more function")));
    case Clue::kAddsCondition:
    case Clue::kAddsExit:
    case Clue::kAddsNull:
      return when(evidence[Clue::kAddsCondition] > 0, "the edit adds a check");
    case Clue::kAddsRelease:
      return when(count > 0, "the edit releases or resets something");
    case Clue::kTweaks:
    case Clue::kEditedFunctions:
    case Clue::kAddedStatements:
      return when(evidence[Clue::kEditedFunctions] == 1 && evidence[Clue::kTweaks] == 1,
                  "the edit is all that its commit does to the code");
    default:
      return "";
  }
}

}  // namespace dejabug
