#pragma once

#include <functional>
#include <string>
#include <vector>

#include "changes/snapshot.h"
#include "detect/findings.h"
#include "detect/other_repositories.h"

namespace dejabug {

// Receives the candidates in one function, and takes out those that need not be kept.
using CandidateSieve = std::function<void(std::vector<Candidate>&)>;

// Tries every function of `entries` against the known fixes, in parallel. Candidates are by file and line.
// `report` gets the counts, and what was skipped. `others` may be null.
std::vector<Candidate> search_tree(const Scene& scene, const Snapshot& files,
                                   const std::vector<TreeEntry>& entries, OtherRepositories* others,
                                   const CandidateSieve& sieve, Report& report);

}  // namespace dejabug
