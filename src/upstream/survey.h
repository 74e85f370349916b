// Judges all of upstream's fixes against one tree.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/index.h"
#include "upstream/closest.h"
#include "upstream/picks.h"
#include "upstream/verdict.h"

namespace dejabug {

struct ClosestVersion {
  CommitInfo commit;
  std::string name;  // By upstream's tags; empty if it has none.
  size_t equal_units = 0;
  size_t units = 0;  // Those whose names upstream has had.
};

struct Survey {
  std::vector<FixVerdict> verdicts;  // Oldest first.
  std::optional<ClosestVersion> closest;
};

// The commit whose files, or nearly those, are examined.
struct OwnHistory {
  Repository* repository = nullptr;
  std::string commit;
};

enum class Commits : uint8_t { Fixes, All };

struct SurveyJob {
  Sources& upstream;
  const Index& index;  // Upstream is what its first tip reaches.
  const FixRules& rules;
  const AtomTree& tree;
  OwnHistory own;
  Commits commits;
};

Survey survey_fixes(const SurveyJob& job, Units& units);

}  // namespace dejabug
