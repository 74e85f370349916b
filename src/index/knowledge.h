#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "history/ancestry.h"
#include "index/holders.h"
#include "index/index.h"

namespace dejabug {

// The part of the index that a verdict may use, with running totals over it. Every total is a sum over
// commits, so moving to a nearby commit is cheap and the route taken does not matter.
// Reading is thread-safe between moves.
class Knowledge {
 public:
  struct PathTotals {
    int32_t changes = 0;
    int32_t fixes = 0;
  };

  explicit Knowledge(const Index& index);

  // The change under review is made on `base`; history is known as far as `tips` reach.
  void move_to(std::span<const uint32_t> base, std::span<const uint32_t> tips);

  const Index& index() const { return index_; }
  const Ancestry& known() const { return known_; }
  const Ancestry& base() const { return base_; }
  size_t commits() const { return commits_; }
  size_t fixes() const { return fixes_; }
  size_t fixed_functions() const { return fixed_functions_; }
  // The time of the newest base commit. It stands for the present, so a verdict never ages.
  int64_t now() const { return now_; }
  PathTotals totals(uint32_t path) const { return path < paths_.size() ? paths_[path] : PathTotals{}; }

  bool is_known_fix(uint32_t commit) const {
    return known_.contains(commit) && index_.verdict(commit).is_fix();
  }
  // Whether a known commit undid this change of a fix on purpose, and none redid it.
  bool was_reverted(const Change& fix) const;
  // Where a revert undid only some edits of the change, their statements in its new version; else empty.
  std::vector<Range> reverted_parts(const Change& fix) const;

  // The versions that the base holds outside tests, in no order, and where.
  std::span<const uint32_t> live_versions() const { return live_; }
  std::vector<uint32_t> live_paths(uint32_t version) const;
  size_t copies_in(uint32_t version, uint32_t path) const;
  const Holders& holders() const { return holders_; }

 private:
  void count_known(uint32_t commit, int sign);
  void move_main_line(uint32_t base);
  void count_live(uint32_t commit, int sign);
  void count_copy(uint32_t version, int sign);
  std::map<uint32_t, int> copies_by_path(uint32_t version) const;
  const Change* revert_of(const Change& change) const;
  bool is_on_main_line(const Change& change) const;

  const Index& index_;
  const History& history_;
  Ancestry known_;
  Ancestry base_;
  // The base and its first parents. Their net changes add up to its tree, whatever each merge kept or
  // dropped.
  std::vector<bool> main_line_;
  uint32_t main_tip_ = kNone;
  size_t commits_ = 0;
  size_t fixes_ = 0;
  size_t fixed_functions_ = 0;
  int64_t now_ = 0;
  std::vector<PathTotals> paths_;
  std::vector<int32_t> copies_;
  std::vector<uint32_t> live_positions_;
  std::vector<uint32_t> live_;
  Holders holders_;
  std::vector<uint32_t> undoing_commits_;
};

}  // namespace dejabug
