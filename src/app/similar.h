#pragma once

#include <string>
#include <vector>

#include "app/check.h"
#include "clones/corpus.h"
#include "clones/locate.h"
#include "clones/measure.h"

namespace dejabug {

struct Relative {
  LocatedFunction place;
  double score = 0;
  Likeness likeness;
  std::optional<CommitInfo> commit;  // That wrote it, for a version from the past.
};

// Each takes the 100 textually closest functions, other than the query, and ranks them by the kernel.
std::vector<Relative> similar_in_tree(const LocatedFunction& query, const Corpus& corpus, KernelKind kernel);
std::vector<Relative> similar_in_history(const LocatedFunction& query, Project& project, KernelKind kernel);

// The functions whose embeddings are nearest to the query's, which is their score.
std::vector<Relative> similar_in_meaning(const LocatedFunction& query, const Corpus& corpus,
                                         const Embedder& embedder);

}  // namespace dejabug
