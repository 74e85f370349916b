#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dejabug {

constexpr std::string_view kSettingsFile = ".dejabug.toml";

// What can make a command fail, from nothing to any finding.
inline const std::vector<std::string> kFailLevels = {"none", "known-bug", "warning", "note"};

// The contents of .dejabug.toml; docs/configuration.md describes each key.
struct Settings {
  std::vector<std::string> exclude;
  std::vector<std::string> product;
  std::vector<std::string> tests;
  std::vector<std::string> generated;
  std::vector<std::string> vendored;

  std::vector<std::string> fix_patterns;
  std::vector<std::string> not_fix_patterns;
  std::vector<std::string> fix_commits;
  std::vector<std::string> not_fix_commits;
  std::vector<std::string> fix_files;
  std::vector<std::string> issue_files;

  double min_confidence = 0.5;
  double leads = 3;
  double risk_threshold = 0;  // 0 if it is not set.
  std::string hook_fail_on = "none";

  double min_similarity = 0.7;
  double min_tokens = 50;

  // Throws Error, naming the line, on bad syntax, an unknown key or a value of the wrong type.
  static Settings parse(std::string_view text);

  bool excludes(const std::string& path) const;
};

}  // namespace dejabug
