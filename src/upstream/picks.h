// What the history of the code examined says of upstream's commits. The code has the last word.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "history/ancestry.h"

namespace dejabug {

class Picks {
 public:
  // For code without history.
  explicit Picks(const History& upstream) : shared_(upstream) {}
  // Upstream is what `tip` reaches; `commit` is one of `repository`.
  Picks(const History& history, uint32_t tip, Repository& repository, const std::string& commit);

  // Why history takes the code to have that upstream commit; empty if it does not.
  std::string evidence_of(uint32_t number, const CommitInfo& commit) const;
  bool shares(uint32_t commit) const { return shared_.contains(commit); }

 private:
  Ancestry shared_;
  // To the commit that says so.
  std::map<std::string, std::string> named_;
  std::map<std::pair<std::string, int64_t>, std::string> subjects_;
};

}  // namespace dejabug
