#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "review/check.h"

namespace dejabug {

// The options that `check` and `audit` share.
struct ReviewOutput {
  std::vector<std::string> histories;
  std::string format = "text";
  std::string fail_on = "none";
  bool quiet = false;
  bool write_baseline = false;

  void add_to(Command& command);
  // Leaves out what the baseline accepts. Throws Error where a gate would pass without having seen enough.
  ExitStatus print(Project& project, const Subject& subject, Report report, std::string_view command) const;
};

}  // namespace dejabug
