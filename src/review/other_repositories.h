#pragma once

#include <optional>
#include <span>
#include <vector>

#include "review/known_bug.h"

namespace dejabug {

// A source of candidates from other repositories. Ranking and matching stay the same as for local ones.
class OtherRepositories {
 public:
  struct Question {
    const Function* function;
    std::vector<Range> written;
  };
  // For an inducing change, `inducing` is set, and the neighbour's fix has only its commit.
  struct Hit {
    Neighbour neighbour;
    std::optional<PastChange> inducing;
  };
  enum class Wanted : uint8_t { Fixes, FixesAndInducing };

  virtual ~OtherRepositories() = default;

  virtual bool has_failed() const = 0;

  // One list for each question. Thread-safe. A failure gives a notice and empty lists, never an error.
  virtual std::vector<std::vector<Hit>> ask(std::span<const Question> questions, Wanted wanted) = 0;
};

}  // namespace dejabug
