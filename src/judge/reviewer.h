#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <optional>
#include <string>
#include <vector>

#include "base/settings.h"
#include "changes/snapshot.h"
#include "detect/findings.h"
#include "detect/missed_copy.h"
#include "detect/other_repositories.h"
#include "detect/undoing.h"
#include "risk/features.h"

namespace dejabug {

struct ReviewOptions {
  Settings settings;
  KernelKind kernel = KernelKind::Stk;
  std::shared_ptr<OtherRepositories> others;  // May be null.
  // If it is given, so many leads are shown however unlikely they are. Otherwise the settings decide.
  std::optional<size_t> leads;
  bool risk_notes = false;  // A threshold in the settings asks for them too.

  std::optional<Focus> focus;

  size_t shown_leads() const { return leads.value_or(static_cast<size_t>(settings.leads)); }
};

// Judges changes. `check` and `replay` share it, so their verdicts agree. Thread-safe.
class Reviewer {
 public:
  Reviewer(Sources& sources, const Index& index, ReviewOptions options);

  // The report may hold more leads than are to be shown; see `keep_leads`. `features`, if given, receives
  // those of each function in it.
  Report review(const Knowledge& knowledge, const Changeset& changeset, const Occasion& occasion,
                std::vector<Features>* features = nullptr);

  // Searches the files under `paths`, once `changes` are made to the commit, for the old code of known fixes.
  // Most likely first.
  Report audit(const Knowledge& knowledge, const std::string& commit, const FileChanges& changes,
               const std::vector<std::string>& paths);

 private:
  struct Scratch {
    Retriever retriever;
    Ranker ranker;
  };
  using Hits = std::vector<OtherRepositories::Hit>;
  struct Context;
  struct Outcome;

  Outcome review_function(const Context& context, const FunctionChange& change, const Hits& foreign);
  double lead_threshold() const;
  void weigh(std::vector<Candidate>& candidates) const;
  void conclude(const Scene& scene, const Snapshot& files, std::vector<Candidate> candidates, Report& report);

  Sources& sources_;
  ReviewOptions options_;
  VersionReader versions_;
  tbb::enumerable_thread_specific<Scratch> scratch_;
};

// Keeps the first so many, and counts the rest.
void keep_leads(Report& report, size_t count);

}  // namespace dejabug
