#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "history/history.h"

namespace dejabug {

// The commits that some tips reach, the tips included. Moving costs about the difference between the two
// sets, so a walk through history in order is linear.
class Ancestry {
 public:
  struct Difference {
    std::vector<uint32_t> entered;
    std::vector<uint32_t> left;
  };

  explicit Ancestry(const History& history) : history_(history), state_(history.commits().size()) {}

  Difference move_to(std::span<const uint32_t> tips);

  bool contains(uint32_t commit) const { return state_[commit] != 0; }
  const History& history() const { return history_; }

  // The latest change in the set, older than `generation`, that left the version at `path`; failing that,
  // at any path. Null if there is none.
  const Change* producer(uint32_t version, uint32_t path, uint32_t generation) const;

 private:
  const History& history_;
  std::vector<uint8_t> state_;
  std::vector<uint32_t> tips_;
};

}  // namespace dejabug
