#include "judge/reasons.h"

#include <fmt/format.h>

#include "base/text.h"
#include "match/spots.h"

namespace dejabug {

namespace {

std::string when(bool holds, std::string text) {
  return holds ? std::move(text) : "";
}

// Each speaks against a candidate wherever its clue is above 0.
constexpr std::pair<Clue::Id, std::string_view> kPlainDoubts[] = {
    {Clue::kLeftInSource, "the edited function still has the old statement elsewhere"},
    {Clue::kReverseEdits, "earlier commits made the opposite edit"},
    {Clue::kMissingLocals, "the edit uses a variable that the other place lacks"},
    {Clue::kMissingOwnNames, "the edit uses a field, label or function that the other place lacks"},
    {Clue::kUnknownNames, "the edit uses a new name, as a feature would"},
    {Clue::kHasNewStatement, "the other place already has the new statement"},
    {Clue::kGuardNearby, "the other place has a check of its own on these values"},
    {Clue::kInCallee, "a function that the other place calls has the new code"},
    {Clue::kInCaller, "a caller of the other place has the new code"},
    {Clue::kOppositeNames, "the two functions have opposite names"},
    {Clue::kOtherPlatform, "the two are for different systems or versions"},
    {Clue::kSuitsSourceName, "the edit suits the name of the edited function alone"},
    {Clue::kSuitsTargetName, "the old code suits the name of the other function"},
    {Clue::kTargetEditedAlone, "the other place has had edits of its own"},
    {Clue::kTargetEdited, "the same change edits the other place in another way"},
    {Clue::kTargetUndidIt, "the other place once had the edit, and lost it"},
    {Clue::kIsWording, "the edit changes only a message"},
    {Clue::kOnlyText, "the edit changes only a text"},
    {Clue::kIsMoved, "the edit only moves code"},
    {Clue::kMovedElsewhere, "the removed code moves to another function"},
    {Clue::kUsesNewParameter, "the edit uses a new parameter"},
    {Clue::kChangesParameters, "the edit changes the function's parameters"},
    {Clue::kFollowsRename, "the edit follows a rename"},
    {Clue::kAddedFunctions, "the edit's commit adds functions, as a feature would"},
    {Clue::kDiffersInValues, "the two places use the edit's values differently"},
    {Clue::kExtraNearby, "the other place has more code around the spot"},
};

}  // namespace

std::string doubt_from(Clue::Id clue, const Evidence& evidence) {
  const float value = evidence[clue];
  switch (clue) {
    case Clue::kFit:
    case Clue::kAnchorLikeness:
      return when(evidence[Clue::kFit] < static_cast<float>(Fit::Same), "the statement is only similar");
    case Clue::kOldHolders:
    case Clue::kPhraseHolders:
    case Clue::kPlaces:
      return when(value > 2, "the old code is common here");
    case Clue::kBetterPlaces:
      return when(value > 0, "other places fit better");
    case Clue::kContext:
    case Clue::kContextShare:
    case Clue::kNearbySimilarity:
    case Clue::kKernelOld:
      return when(evidence[Clue::kContextShare] < 0.8, "the code around it differs");
    case Clue::kSimilarity:
      return when(value < 0.6, fmt::format("the two functions are only {:.0f}% alike", 100 * value));
    case Clue::kMatchedShare:
      return when(value < 0.99, "only a part of the edit fits");
    case Clue::kSameOrigins:
    case Clue::kWorstOrigin:
      return when(evidence[Clue::kWorstOrigin] < 1, "its values come from other calls or types");
    case Clue::kEditedFunctions:
    case Clue::kAddedStatements:
    case Clue::kTweaks:
      return when(evidence[Clue::kEditedFunctions] > 2 || evidence[Clue::kTweaks] > 2,
                  "the edit is one of many in its commit");
    default:
      const auto* plain =
          std::ranges::find(kPlainDoubts, clue, &std::pair<Clue::Id, std::string_view>::first);
      return plain != std::end(kPlainDoubts) && value > 0 ? std::string(plain->second) : "";
  }
}

std::string reason_from(Clue::Id clue, const Evidence& evidence) {
  const float value = evidence[clue];
  const auto count = static_cast<size_t>(std::max(value, 0.0F));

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
