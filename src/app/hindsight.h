// What later history says of a replayed verdict. Nothing here may reach a verdict itself.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <optional>
#include <vector>

#include "app/replay.h"
#include "base/measures.h"

namespace dejabug {

struct Catch {
  enum Outcome : uint8_t { Unconfirmed, SameEdit, OtherFix };

  CommitInfo commit;
  Finding finding;
  Outcome outcome = Unconfirmed;
  CommitInfo confirmation;
};

class Hindsight {
 public:
  Hindsight(Sources& sources, const Index& index);

  // Whether a later fix edited code that the commit wrote in this function.
  bool proved_buggy(uint32_t commit, const ChangedFunction& function) const {
    return buggy_.contains({commit, function.content});
  }
  // Whether the commit is old enough, a year before the newest, for its bugs to have been found.
  bool is_settled(uint32_t commit) const;

  Catch follow(uint32_t commit, const Finding& finding);

 private:
  std::pair<Catch::Outcome, uint32_t> fate_of(const Place& place, const Function& before,
                                              const Function& after, uint32_t since);

  const Index& index_;
  const History& history_;
  Ancestry all_;
  VersionReader versions_;
  int64_t newest_ = 0;
  absl::flat_hash_set<std::pair<uint32_t, uint64_t>> buggy_;
};

struct ReplaySummary {
  size_t commits = 0;
  size_t code_commits = 0;  // That changed a function.
  size_t warned_commits = 0;
  size_t functions = 0;
  size_t notes = 0;
  std::vector<Catch> catches;  // Every warning, the best first.
  std::vector<int64_t> code_commit_times;
  std::vector<Scored> by_risk;  // Settled functions outside tests.
  std::vector<Scored> by_added_lines;
};

ReplaySummary summarize_replay(Sources& sources, const Index& index, const ReviewOptions& options);

}  // namespace dejabug
