#pragma once

#include <string>
#include <vector>

#include "app/check.h"

namespace dejabug {

// Why a check does, or does not, speak of one line.
struct Explanation {
  struct Fix {
    PastFix code;  // Without `before` and `after` where the index keeps none.
    bool was_reverted = false;
  };

  std::string path;
  std::string object;
  uint32_t line = 0;
  PlacedFunction function;  // Empty if the line is in none.
  bool is_changed = false;
  std::vector<std::string> obstacles;  // What keeps findings from it.
  // Likeliest first. Those of the check; and for code that the change does not write, those of an audit.
  std::vector<Weighed> candidates;
  std::vector<Finding> others;  // Findings there that the judge does not weigh, such as an undone fix.
  std::vector<Fix> fixes;       // To that function, the newest first.
};

// `place` is FILE:LINE or FILE:NAME, from the working directory, in the code as `change` leaves it. Throws
// Error if that has no such place.
Explanation explain(Project& project, const Subject& change, const std::string& place);

}  // namespace dejabug
