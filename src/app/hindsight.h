// What later history says of a replayed verdict. Nothing here may reach a verdict itself.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <optional>
#include <vector>

#include "app/replay.h"
#include "base/measures.h"
#include "index/fate.h"

namespace dejabug {

struct Catch {
  CommitInfo commit;
  Finding finding;
  Fate::Outcome outcome = Fate::Unconfirmed;
  CommitInfo confirmation;
};

class Hindsight {
 public:
  explicit Hindsight(const Index& index);

  // Whether a later fix edited code that the commit wrote in this function.
  bool proved_buggy(uint32_t commit, const ChangedFunction& function) const {
    return buggy_.contains({commit, function.content});
  }
  // Whether the commit is old enough, a year before the newest, for its bugs to have been found.
  bool is_settled(uint32_t commit) const;

  // For a statement of a function as the commit left it.
  Fate fate(uint32_t commit, const std::string& path, const Function& function, uint32_t statement,
            uint32_t tweak) const {
    return fate_of(index_, all_, history_.find_version(function.content), history_.find_string(path), commit,
                   statement, tweak);
  }
  Catch follow(uint32_t commit, const Finding& finding) const;

 private:
  const Index& index_;
  const History& history_;
  Ancestry all_;
  int64_t newest_ = 0;
  absl::flat_hash_set<std::pair<uint32_t, uint64_t>> buggy_;
};

struct ReplaySummary {
  size_t commits = 0;
  size_t code_commits = 0;  // That changed a function.
  size_t warned_commits = 0;
  size_t led_commits = 0;  // That got a lead and no warning.
  size_t leads = 0;
  size_t confirmed_leads = 0;  // That later got the same edit.
  std::vector<Catch> catches;  // Every warning, the best first.
  std::vector<int64_t> code_commit_times;
  std::vector<Scored> by_risk;  // Settled functions outside tests.
  std::vector<Scored> by_added_lines;
};

ReplaySummary summarize_replay(Sources& sources, const Index& index, const ReviewOptions& options);

}  // namespace dejabug
