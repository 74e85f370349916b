#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <optional>
#include <string>
#include <vector>

#include "base/settings.h"
#include "detect/findings.h"
#include "detect/known_bug.h"
#include "detect/missed_copy.h"
#include "detect/other_repositories.h"
#include "risk/features.h"

namespace dejabug {

struct ReviewOptions {
  Settings settings;
  KernelKind kernel = KernelKind::Stk;
  std::shared_ptr<OtherRepositories> others;  // May be null.
};

// Judges changes. `check` and `replay` share it, so their verdicts agree. Thread-safe.
class Reviewer {
 public:
  Reviewer(Sources& sources, const Index& index, ReviewOptions options);

  // `base` is the commit that the change is made on; empty for the first. `features`, if given, receives
  // those of each function in the report.
  Report review(const Knowledge& knowledge, const Changeset& changeset, const std::string& base,
                std::vector<Features>* features = nullptr);

  // Searches a commit's whole tree for the buggy sides of known fixes. Most confident first.
  Report audit(const Knowledge& knowledge, const std::string& commit);

 private:
  struct Scratch {
    Retriever retriever;
    Ranker ranker;
  };
  using Hits = std::vector<OtherRepositories::Hit>;
  struct Context;
  struct Outcome;

  Outcome review_function(const Context& context, const FunctionChange& change, const Hits& foreign);
  void add_foreign(const Function& function, const Hits& foreign, std::vector<RankedFix>& ranked);
  std::vector<Finding> audit_file(const Knowledge& knowledge, const FileKinds& kinds, const TreeEntry& entry,
                                  Report& part);

  Sources& sources_;
  ReviewOptions options_;
  VersionReader versions_;
  tbb::enumerable_thread_specific<Scratch> scratch_;
};

}  // namespace dejabug
