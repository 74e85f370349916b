#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace dejabug {

struct Issue {
  bool fixed_bug = false;
  int64_t created = 0;  // Seconds since 1970; 0 if unknown.
};

// A Jira project and number, or "#" and a number on GitHub.
using IssueKey = std::pair<std::string, uint64_t>;
using Issues = std::map<IssueKey, Issue>;

// Reads Jira's CSV or JSON export, or the output of `gh issue list --json`. `text` is decoded. Throws Error,
// naming `source` and the row or column at fault.
Issues parse_issues(std::string_view text, std::string_view source);

// A CSV file that `parse_issues` reads back.
std::string format_issues(const Issues& issues);

}  // namespace dejabug
