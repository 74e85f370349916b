#pragma once

#include <string>
#include <vector>

#include "changes/snapshot.h"
#include "detect/clues.h"
#include "detect/findings.h"
#include "history/version_reader.h"

namespace dejabug {

// Whether the candidate is in that function, or asks for its edit elsewhere.
bool is_in_focus(const Candidate& candidate, const std::optional<Focus>& focus);

// Turns weighed candidates into what a report shows. The arguments must outlive it.
struct Verdicts {
  const Scene& scene;
  const Snapshot& files;  // Once the change is made.
  VersionReader& versions;
  const Settings& settings;
  size_t leads;           // How many to show.
  double lead_threshold;  // The least probability of the first.

  std::optional<Focus> focus;

  // A reader who has stopped for one finding loses little by a second that is less likely.
  static constexpr double kShareOfFurtherLeads = 0.5;

  // Warnings and leads already in the report keep their places.
  void add_to(Report& report, std::vector<Candidate> candidates) const;
};

}  // namespace dejabug
