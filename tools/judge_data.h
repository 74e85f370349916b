#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "judge_rows.h"

namespace dejabug {

// A row without its texts.
struct Sample {
  Evidence evidence;
  Row::Sequel sequel;
  uint32_t repository = 0;
  uint32_t commit = 0;  // Counted over all repositories; each audit counts as one more.
  uint64_t target = 0;  // The same for all candidates in one function.
  uint64_t key = 0;     // A hash of the row's.
  bool is_labelled = false;
  bool is_true = false;
  float belief = 0;  // The probability that whoever labelled it gave.

  bool is_real() const { return sequel.outcome != Row::Hidden; }
  bool is_of_audit() const { return evidence[Clue::kIsAudit] > 0; }
  // A small fix later made the same edit there.
  bool is_repeated() const {
    return sequel.outcome == Row::Later && sequel.by_fix && sequel.by_functions <= 6;
  }
};

struct JudgeData {
  std::vector<Sample> samples;  // By repository and commit.
  size_t checked_commits = 0;
  size_t lost_labels = 0;  // Their candidates are no longer found.

  // Each file of rows holds one repository.
  static JudgeData read(const std::filesystem::path& labels, std::span<const std::string> row_files);
};

}  // namespace dejabug
