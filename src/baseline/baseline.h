#pragma once

#include <optional>
#include <string>
#include <vector>

#include "git/repository.h"

namespace dejabug {

constexpr std::string_view kBaselineFile = ".dejabug-baseline";

// The file of findings that a team has accepted; docs/configuration.md describes it. Saving keeps the order
// of its lines, and every comment.
class Baseline {
 public:
  struct Entry {
    std::string path;
    std::string kind;
    std::string hash;
    std::optional<std::string> function;  // Entries from format 1 have none, and hash the function's name.

    auto operator<=>(const Entry&) const = default;
  };

  Baseline() = default;
  // From the project's file, if it has one. Throws Error if that is damaged or of a later format.
  explicit Baseline(Repository& repository);
  explicit Baseline(const std::optional<std::string>& text);

  std::string text() const;
  void save(const Repository& repository) const;

  // As they were read; `add` and `erase` show only in the text.
  const std::vector<Entry>& entries() const { return entries_; }
  void replace(size_t entry, Entry successor) { entries_[entry] = std::move(successor); }
  void erase(size_t entry) { comments_[entry].erased = true; }
  // `reason` is one line.
  void add(Entry entry, const std::string& reason = "") {
    added_.emplace_back(std::move(entry), reason.empty() ? "" : " # " + reason);
  }

 private:
  struct Comments {
    std::string above;
    std::string beside;
    bool erased = false;
  };

  std::vector<Entry> entries_;
  std::vector<Comments> comments_;  // One for each entry.
  std::string last_comments_;
  std::vector<std::pair<Entry, std::string>> added_;  // Each with its comment.
};

// The hash of an entry from format 1. Its parts are the kind, the function's short name and, but for a
// clone, the fix's commit.
std::string name_hash(std::initializer_list<std::string_view> parts);

}  // namespace dejabug
