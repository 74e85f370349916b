// A project that a server checks again and again.
//
// It keeps the index open, and its last verdict. Where few files differ from HEAD, they are judged as one
// change, as `check --worktree` does. Where many do, that would be too slow for each edit. Then only the
// files that have changed since the last check are judged again, with those that share a finding or moved
// code with them.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "app/check.h"
#include "app/work_tree.h"

namespace dejabug {

class LiveProject {
 public:
  explicit LiveProject(const std::filesystem::path& folder) : project_(folder), work_tree_(project_) {}

  // One request. It has today's settings and imports, and at its end it lets other processes at an index that
  // cannot be shared.
  struct Visit {
    explicit Visit(LiveProject& live);
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit();

    Project& project;
  };

  // Both need a visit.
  Subject subject(const Buffers& buffers = {});
  // `leads` is as in ReviewOptions. The report lasts until the next call.
  const Report& check(const Buffers& buffers, std::optional<size_t> leads);

 private:
  struct Verdict {
    std::string occasion;  // All that it depends on, but the files.
    FileChanges files;
    Report report;
  };

  std::string settings_stamp() const;
  std::vector<std::string> stale_paths(const FileChanges& files) const;

  Project project_;
  WorkTree work_tree_;
  std::string stamp_;
  std::string indexed_base_;
  std::optional<Verdict> last_;
  std::set<std::pair<std::string, std::string>> related_;  // Files that have shared a finding, or moved code.
};

}  // namespace dejabug
