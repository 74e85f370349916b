// The judge's training data: one line of tab-separated fields for each candidate.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "detect/evidence.h"

namespace dejabug {

// Names a candidate, so that a label finds it again after the clues have changed.
struct RowKey {
  static constexpr size_t kFields = 9;

  std::string repository;
  std::string commit;
  std::string fix;  // `change` for an edit of the commit itself; else a hash, in an audit after `audit:`.
  std::string source_path;
  std::string source_function;
  uint32_t source_statement = 0;
  std::string path;
  std::string function;
  uint32_t statement = 0;

  static RowKey parse(const std::vector<std::string_view>& fields);
  std::string text() const;
  bool is_of_audit() const { return fix.starts_with("audit:"); }
};

struct Row {
  // What history says of a candidate.
  enum Outcome : uint8_t {
    Unedited,
    Hidden,  // The commit made the edit there too.
    Later,
    OtherFix,

  };

  // What only hindsight knows.
  struct Sequel {
    Outcome outcome = Unedited;
    bool by_fix = false;        // The commit that made the edit there is a fix.
    uint32_t by_functions = 0;  // How many functions that commit edited.
    uint32_t after_days = 0;
    bool is_of_fix = false;  // By its message, the first edit's commit is a fix.
  };

  RowKey key;
  uint64_t content = 0;      // Of the target.
  uint32_t line = 0;         // From the target's first.
  uint32_t source_line = 0;  // In its file, after the edit.
  Sequel sequel;
  std::string by_commit = "-";
  Evidence evidence;

  // Throws Error if the line is for other clues.
  static Row parse(std::string_view line);
  std::string text() const;
};

}  // namespace dejabug
