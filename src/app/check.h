#pragma once

#include <functional>

#include "app/subject.h"
#include "baseline/baseline.h"
#include "judge/reviewer.h"

namespace dejabug {

// What `check` and `audit` give: the findings that the baseline does not accept.
struct Review {
  Report report;
  Baseline baseline;

  // Adds the warnings to the project's baseline, and returns how many.
  size_t accept(const Repository& repository);
  // Whether a finding reaches that one of kFailLevels. Throws Error where a gate would pass without having
  // seen enough.
  bool fails(std::string_view level) const;
};

class Unreadable : public Error {
 public:
  using Error::Error;
};

// Each throws Unreadable if there are source files and none could be read.
Review check(Project& project, const Subject& subject, const ReviewOptions& options);
Review audit(Project& project, const Subject& subject, const ReviewOptions& options);

// As `check`, with another way of judging the change.
using ChangeJudge = std::function<Report(const Knowledge&, const Changeset&)>;
Review check_with(const ChangeJudge& classify, const IndexNeeds& needs, Project& project,
                  const Subject& subject, const ReviewOptions& options);

}  // namespace dejabug
