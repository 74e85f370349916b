#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace dejabug {

struct Issue {
  enum Kind : uint8_t {
    Unknown,  // Open, unlabelled, or closed in a way that says nothing of the commits that name it.
    FixedBug,
    NoBug,  // Closed as a feature, task or the like, or as not a bug.
  };

  Kind kind = Unknown;
  int64_t created = 0;  // Seconds since 1970; 0 if unknown.
};

// A Jira project and number, or "#" and a number on GitHub.
using IssueKey = std::pair<std::string, uint64_t>;
using Issues = std::map<IssueKey, Issue>;

// Reads Jira's CSV or JSON export, or the output of `gh issue list --json`. `text` is decoded. Throws Error,
// naming `source` and the row or column at fault. What it had to do without goes to `notices`.
Issues parse_issues(std::string_view text, std::string_view source, std::vector<std::string>& notices);

// A CSV file that `parse_issues` reads back.
std::string format_issues(const Issues& issues);

}  // namespace dejabug
