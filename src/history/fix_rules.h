#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/pattern.h"
#include "base/settings.h"
#include "git/repository.h"
#include "history/commit_shape.h"
#include "history/issues.h"

namespace dejabug {

struct Verdict {
  enum Level : uint8_t {
    NoFix,
    Likely,    // Just enough evidence.
    Clear,     // Ample evidence.
    Declared,  // By a list, a pattern or the issue tracker.
  };

  uint32_t reported_at = 0;  // When the bug was reported, in seconds since 1970; 0 if unknown.
  Level level = NoFix;
  uint8_t refactoring = 0;
  uint8_t reverting = 0;  // Its message says that it undoes something.
  uint8_t listed = 0;     // By its hash.

  bool is_fix() const { return level != NoFix; }
};

// Everything that decides which commits are fixes: settings, imports and the built-in evidence.
class FixRules {
 public:
  FixRules(Repository& repository, const Settings& settings);

  // `reason`, if given, receives why in plain words.
  Verdict judge(const CommitInfo& commit, const CommitShape& shape, std::string* reason = nullptr) const;

  // Differs whenever a verdict might.
  uint64_t digest() const { return digest_; }
  // What the settings name that could not be used.
  const std::vector<std::string>& notices() const { return notices_; }

 private:
  std::pair<Verdict::Level, std::string> decide(const CommitInfo& commit, const CommitShape& shape,
                                                const std::optional<Verdict>& tracked) const;
  std::optional<Verdict> by_issues(const std::string& message) const;

  std::vector<std::string> notices_;
  std::set<std::string> fixes_;
  std::set<std::string> not_fixes_;
  std::vector<std::unique_ptr<Pattern>> patterns_;
  std::vector<std::unique_ptr<Pattern>> not_patterns_;
  Issues issues_;
  uint64_t digest_ = 0;
};

// The imports, and the files that the settings name.
std::vector<std::filesystem::path> files_behind_rules(const Repository& repository, const Settings& settings);

// Each adds to the plain file beside the index, all or nothing, and returns how many entries the input had.
size_t import_fixes(Repository& repository, const std::filesystem::path& file);
size_t import_issues(Repository& repository, const std::filesystem::path& file);

}  // namespace dejabug
