#pragma once

#include <optional>
#include <span>
#include <vector>

#include "detect/known_bug.h"

namespace dejabug {

// A source of candidates from other repositories. Ranking and matching stay the same as for local ones.
class OtherRepositories {
 public:
  struct Question {
    const Function* function;
    std::vector<Range> written;
  };
  // For an inducing change, `inducing` is set, and the proposed fix has only its commit.
  struct Hit {
    RankedFix proposed;
    std::optional<PastFix> inducing;
  };
  enum class Wanted : uint8_t { Fixes, FixesAndInducing };

  virtual ~OtherRepositories() = default;

  virtual bool has_failed() const = 0;

  // One list for each question. Thread-safe. A failure gives a notice and empty lists, never an error.
  virtual std::vector<std::vector<Hit>> ask(std::span<const Question> questions, Wanted wanted) = 0;
};

// One list for each question, without the fixes that `knowledge` has too. `others` may be null.
std::vector<std::vector<OtherRepositories::Hit>> ask_others(
    OtherRepositories* others, const Knowledge& knowledge,
    const std::vector<OtherRepositories::Question>& questions, OtherRepositories::Wanted wanted);

// After the local ones, so that of two equal fixes the local one is named.
void add_fixes(std::span<const OtherRepositories::Hit> hits, std::vector<RankedFix>& proposed);

}  // namespace dejabug
