#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "history/commit_shape.h"

namespace dejabug {

// From this many points up, a commit is taken for a fix.
constexpr int kFixEvidence = 3;

// What speaks for and against a commit being a bug fix.
struct FixEvidence {
  struct Clue {
    int points;  // 0 for one that settles that it is no fix.
    std::string text;
  };
  std::vector<Clue> clues;

  int points() const;
  std::string describe() const;
};

// Whether the commit can have changed what the product does.
bool changes_product(const CommitShape& shape);

// From the message, the change log, the diff and the tests. Naming an issue alone never suffices.
FixEvidence fix_evidence(std::string_view message, bool is_merge, const CommitShape& shape);

}  // namespace dejabug
