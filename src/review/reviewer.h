#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <optional>
#include <string>
#include <vector>

#include "base/settings.h"
#include "review/findings.h"
#include "review/knn.h"
#include "review/known_bug.h"
#include "review/missed_copy.h"
#include "review/other_repositories.h"
#include "review/risk_features.h"

namespace dejabug {

struct ReviewOptions {
  Settings settings;
  std::optional<size_t> knn;  // The paper's classifier, with this k, in place of the other findings.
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
  std::vector<Hits> ask_others(const Knowledge& knowledge,
                               const std::vector<OtherRepositories::Question>& questions) const;
  void add_foreign(const Function& function, const Hits& foreign, std::vector<Neighbour>& neighbours);
  void drop_unwanted(Report& report) const;
  std::vector<Finding> audit_file(const Knowledge& knowledge, const TreeEntry& entry, Report& part);

  Sources& sources_;
  ReviewOptions options_;
  VersionReader versions_;
  tbb::enumerable_thread_specific<Scratch> scratch_;
};

// Fills in the subject and date of the past commits that the findings name.
void describe_past(std::vector<Finding>& findings);

}  // namespace dejabug
