#pragma once

#include <absl/container/flat_hash_set.h>

#include <array>
#include <span>
#include <string>
#include <vector>

#include "detect/known_bug.h"

namespace dejabug {

// What the risk model sees of a changed function. Nothing is about its author, and nothing needs a commit
// message. A model file lists the names, so the order may change only with the model.
enum Feature : uint8_t {
  kAddedStatements,
  kAddedTokens,
  kAddedBranches,
  kAddedLoops,
  kAddedOperators,
  kAddedLiterals,
  kAddedLocals,
  kAddedDepth,
  kAddedNames,
  kRepeatedShare,
  kRemovedStatements,
  kEdits,
  kIsNew,
  kKeepsBehaviour,
  kCopiedShare,
  kStatements,
  kBranches,
  kOutsideProduct,
  kPastChanges,
  kPastFixes,
  kDaysSinceChange,
  kFileChanges,
  kFileFixShare,
  kFileShareOfChanges,
  kCommitFunctions,
  kCommitShare,
  kCommitStatements,
  kCommitTouchesTests,
  kBugSimilarity,
  kBugMargin,
  kNeighbourSimilarity,
  kFeatureCount,
};

constexpr Feature kFirstKernelFeature = kBugSimilarity;

extern const std::array<std::string_view, kFeatureCount> kFeatureNames;

using Features = std::array<float, kFeatureCount>;

// Thread-safe. The arguments must outlive it.
class FeatureReader {
 public:
  FeatureReader(const Knowledge& knowledge, const Changeset& changeset);

  Features read(const FunctionChange& change, std::span<const RankedFix> ranked) const;

 private:
  void read_written(const FunctionChange& change, Features& features) const;
  void read_history(const FunctionChange& change, Features& features) const;

  const Knowledge& knowledge_;
  Features of_commit_{};
  absl::flat_hash_set<uint32_t> removed_keys_;
  absl::flat_hash_map<uint32_t, float> written_shapes_;  // How often the changeset writes each.
};

// A feature's value in plain words; empty where it would not read as a reason for concern.
std::string describe(Feature feature, const Features& features);

}  // namespace dejabug
