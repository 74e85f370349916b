#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/examined.h"
#include "app/project.h"
#include "upstream/survey.h"

namespace dejabug {

struct MissingOptions {
  std::vector<std::string> arguments;  // Upstream, where one is needed, and then paths.
  std::string revision;                // Empty for the files on disk.
  std::vector<std::string> fixes;      // Commits and patch files.
  std::vector<std::string> osv;
  bool all_commits = false;

  bool names_fixes() const { return !fixes.empty() || !osv.empty(); }
};

// What can make `missing` fail, from nothing to any doubt. "warning" is "missing", under the name that
// `check` has for it.
inline const std::vector<std::string> kMissingFailLevels = {"none", "security", "missing", "warning",
                                                            "unknown"};

// The verdicts of one run, with all that they point into.
class MissingFixes {
 public:
  explicit MissingFixes(const MissingOptions& options);

  // Oldest first. Those that the baseline accepts are marked.
  const std::vector<FixVerdict>& verdicts() const { return survey_.verdicts; }
  const std::optional<ClosestVersion>& closest() const { return survey_.closest; }
  const Examined& examined() const { return *examined_; }
  const std::string& upstream_name() const { return upstream_name_; }
  const std::vector<std::string>& notices() const { return notices_; }
  // Whether the fixes were named, and so each is worth a line whatever its status.
  bool were_named() const { return were_named_; }

  // Adds the fixes that are open to the baseline, and returns how many.
  size_t accept() const;
  // Throws Error where a gate would pass without having seen enough.
  bool fails(std::string_view level) const;

 private:
  std::vector<std::string> open_upstream(const MissingOptions& options);
  void survey_all(Commits commits);
  void judge_named(const MissingOptions& options);
  std::vector<FixVerdict> add_advisories(const std::vector<std::string>& paths,
                                         std::vector<FixVerdict>& commits);

  bool were_named_;
  std::unique_ptr<Project> upstream_;  // Null if all fixes are patch files.
  std::string upstream_tip_ = "HEAD";
  std::string upstream_name_;
  std::unique_ptr<Examined> examined_;
  Units units_;
  Survey survey_;
  std::vector<std::string> notices_;
  std::string blindness_;
};

}  // namespace dejabug
