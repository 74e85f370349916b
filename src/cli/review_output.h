#pragma once

#include <string>
#include <vector>

#include "app/check.h"
#include "cli/command.h"

namespace dejabug {

// The options that `check` and `audit` share.
struct ReviewOutput {
  static constexpr size_t kAsSet = SIZE_MAX;

  std::vector<std::string> histories;
  std::string format = "text";
  std::string fail_on = "none";
  size_t leads = kAsSet;
  bool quiet = false;
  bool write_baseline = false;

  void add_to(Command& command);
  ReviewOptions review_options(const Project& project) const;
  ExitStatus print(Project& project, Review review, std::string_view command) const;
};

}  // namespace dejabug
