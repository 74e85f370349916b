// What is known of a candidate, with no verdict. docs/judge.md says what each group adds.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace dejabug {

// The source is the edited function, and the target the one that may need the edit too. Nothing is about an
// author. A model file names the clues that it uses.
struct Clue {
  enum Id : uint8_t {
    // How often the tree has the old code, and the new.
    kFit,            // See Fit.
    kOldHolders,     // Functions that have the old statement and that the change leaves alone.
    kPhraseHolders,  // Those that have all its names near the edit.
    kRarestName,
    kNewNameHolders,  // Of the rarest name that the edit brings in; -1 if there is none.
    kOldNameHolders,  // The same for one that it takes out.
    kNewHolders,      // Functions that have the new statement.
    kNewShare,        // Of the uses of the old code, those that have the new form.
    kPlaces,          // Where the search found the old code.
    kBetterPlaces,    // Of those, the ones with more code in common.
    kSpotsInTarget,
    kLeftInSource,  // How often the edited function still has the old statement.
    kSameEdits,     // Earlier commits that made this edit.
    kSameFixes,
    kDaysSinceSameEdit,
    kReverseEdits,

    // How much code the two places share.
    kAnchorWeight,
    kAnchorLikeness,
    kSameSpelling,  // Even the locals have the same names.
    kContext,
    kContextShare,
    kRareContext,
    kAdjacent,
    kEqualBefore,  // Statements in a row.
    kEqualAfter,
    kSimilarity,  // Of the whole functions.
    kSizeRatio,
    kPositionGap,
    kMatchedShare,  // Of all the function's tweaks, those that have a spot.
    kRemovedShare,  // Of the statements that the edit removed, those that the target has.
    kDoneShare,     // Of the other tweaks, those that the target has already.
    kHasNext,       // The target has the statement after the gap, and not the one before, or 2 for both.

    // Whether the values come from, and go to, the same calls, fields and types.
    kSameOrigins,
    kWorstOrigin,
    kSameUses,
    kSameLocalNames,
    kOtherNames,  // Names that differ in the statements around.
    kSameHeader,

    // Whether what tells the two places apart bears on the edit.
    kNearerToNew,  // How much more of the target the new function shares than the old.
    kNearerToNewNearby,
    kNearbySimilarity,
    kExtraNearby,  // Statements that only the target has.
    kLackingNearby,
    kDifferentTokens,
    kDiffersInValues,  // Statements of only one side that use the edit's values.
    kEditBounds,       // On how many sides of the whole edit the next statement is equal.
    kIsNewCode,        // The matched statement is one that the edit writes.
    kSuitsSourceName,  // Words that the edit brings in and that only the source's name or path has.
    kSuitsSourceCode,
    kSuitsTargetName,  // Words that the edit takes out and that only the target's name or path has.
    kSuitsTargetCode,
    kSourceOnlyNames,  // Names in the new code that the source used already and the target does not.
    kCommentSuitsSource,

    // Whether the edit can be made there, and whether it is made already.
    kGeneralShare,  // Of the new tokens, those that are syntax, standard names, or near the old code already.
    kMissingLocals,
    kMissingInFunction,  // Names that the edit brings in.
    kMissingInFile,
    kMissingOwnNames,  // Fields, labels and functions of the edited file.
    kUnknownNames,     // Names that no function has yet.
    kHasNewStatement,
    kHasNewNames,
    kHasNewNamesNearby,
    kGuardNearby,  // A condition on the same values, which the edited function lacked.
    kInCallee,
    kInCaller,
    kCallsSource,
    kCalledBySource,
    kCallsAddedFunction,

    // Whether the two are siblings, and were edited together.
    kSameFunction,
    kSameFile,
    kSameFolder,
    kPathLikeness,
    kFileNameLikeness,
    kSameName,
    kNameLikeness,
    kOppositeNames,
    kOtherPlatform,  // Their names or paths differ in a system or a version.
    kSameClass,
    kSameLanguage,
    kTargetIsExample,
    kSourceIsExample,
    kIsTopLevel,
    kIsTable,
    kSourceTokens,
    kTargetTokens,
    kEditedTogether,
    kEditedAlike,
    kSourceEditedAlone,  // Since they were last edited together.
    kTargetEditedAlone,
    kBornTogether,
    kFileEditedAlong,
    kTargetEdits,
    kTargetIdleDays,
    kSourceIdleDays,
    kSourceAgeDays,
    kTargetOlderDays,  // Negative if the source came first.
    kTargetUndidIt,
    kSourceUndidIt,  // The edit takes back an earlier one.
    kSourceFollows,  // The target had this edit first, at another place.

    // How fix-like the edit is.
    kIsInsertion,
    kIsReplacement,
    kGoneWeight,
    kNovelWeight,
    kGrowth,  // The share of the changed tokens that are new.

    kAddedLines,  // Statements.
    kRemovedLines,
    kEditSize,
    kAddsCondition,
    kAddsExit,
    kAddsNull,
    kAddsComparison,
    kAddsRelease,
    kAddsError,
    kAddsArithmetic,
    kAddsText,
    kAddsDeclaration,
    kAddsAssignment,
    kAddsArgument,
    kRemovesCondition,
    kOnlySyntax,
    kOnlyNames,
    kOnlyConstants,
    kOnlyLocals,
    kOnlyText,
    kOnlyTypes,
    kNamesAlike,   // The old name and the new.
    kAddsComment,  // In bytes.
    kInCondition,
    kInHeader,
    kIsWording,
    kIsMoved,
    kMovedElsewhere,  // The change writes the removed code in another function.
    kUsesNewParameter,
    kChangesParameters,
    kFollowsRename,
    kFollowsSignature,

    // What else the edit's commit does.
    kTweaks,  // Of the function.
    kEditedShare,
    kEditedFunctions,
    kAddedFunctions,
    kRemovedFunctions,
    kAddedStatements,
    kRemovedStatements,
    kEditedFiles,
    kChangedFiles,  // Of any kind; 0 for a past fix, as are the definitions.
    kEditedDefinitions,
    kTouchesTests,
    kLogsFix,
    kLogsFeature,
    kSameInChange,  // Other functions that get this tweak.
    kTargetEdited,
    kTargetFileEdited,

    // What the message of a past fix says. A staged change has none yet, so no reviewed one's is read.

    kFixLevel,  // See Verdict::Level.
    kSaysRevert,
    kSaysRefactoring,

    // For a past fix: what became of it, and how the target came to lack it.
    kIsPastFix,
    kIsAudit,
    kFixAgeDays,
    kFixKept,  // 1 if the fixed function still has the new code, 0 if it is gone, else -1.
    kIsFixedFunction,
    kThereAtFix,
    kTargetIsNew,
    kTakesFixOut,
    kReplacesFix,
    kOtherEdits,  // Of the target, in the change under review.
    kCheckedFunctions,

    // The tree kernel on the subtree around the edit.
    kKernelOld,
    kKernelMargin,  // The old side less the new.

    kCount,
  };
  enum Group : uint8_t {
    Rarity,
    Context,
    Flow,
    Difference,
    Needs,
    Kinship,
    Edit,
    Change,
    Message,
    Past,
    Kernel
  };

  Id id;
  std::string_view name;
  Group group;
  int direction;  // 1 if more of it can only speak for a candidate, -1 if only against, else 0.

  static constexpr std::array<std::string_view, 11> kGroupNames = {
      "rarity", "context", "flow",    "difference", "needs", "kinship",
      "edit",   "change",  "message", "past",       "kernel"};
};

// In the order of Clue::Id.
extern const std::array<Clue, Clue::kCount> kClues;

class Evidence {
 public:
  float operator[](size_t clue) const { return values_[clue]; }
  template <class Number>
  void set(size_t clue, Number value) {
    values_[clue] = static_cast<float>(value);
  }
  template <class Number>
  void add(size_t clue, Number value) {
    values_[clue] += static_cast<float>(value);
  }
  const std::array<float, Clue::kCount>& values() const { return values_; }

 private:
  std::array<float, Clue::kCount> values_{};
};

}  // namespace dejabug
