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

struct SimilarQuery {
  std::string function;  // As `locate_function` takes it.
  std::vector<std::string> paths;
  std::string kernel = "ptk";
  std::string model;
  bool history = false;
  bool semantic = false;
};

// The 100 textually closest other functions, ranked by the kernel. With `semantic`, those whose embeddings
// are nearest, which is their score.
std::vector<Relative> find_relatives(const SimilarQuery& options);

}  // namespace dejabug
