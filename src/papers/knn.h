// The tree-kernel paper's classifier as published (section III): a changed function is risky if a
// bug-inducing change is among its k nearest in the corpus of inducing and fixing changes. It flags most
// changes, so it is not the default; docs/papers.md has the figures.
#pragma once

#include "app/check.h"

namespace dejabug {

// As `check`, with this classifier's findings in place of the others.
Review check_by_knn(size_t k, Project& project, const Subject& subject, const ReviewOptions& options);

}  // namespace dejabug
