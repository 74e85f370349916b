// The tree-kernel paper's classifier as published (section III): a changed function is risky if a
// bug-inducing change is among its k nearest in the corpus of inducing and fixing changes. It flags most
// changes, so it is not the default; docs/papers.md has the figures.
#pragma once

#include <map>
#include <optional>

#include "review/findings.h"
#include "review/other_repositories.h"
#include "review/retrieval.h"

namespace dejabug {

// Thread-safe. The index must hold the paper's corpus, and `knowledge` must not move.
class KnnClassifier {
 public:
  KnnClassifier(const Knowledge& knowledge, size_t k);

  std::optional<Finding> classify(const Place& place, std::span<const OtherRepositories::Hit> foreign,
                                  Retriever& retriever, Ranker& ranker) const;

 private:
  bool in_corpus(const Document& document) const;
  PastChange fix_of(uint32_t inducing, const Lesson& lesson) const;

  const Knowledge& knowledge_;
  size_t k_;
  std::map<uint32_t, uint32_t> first_fixes_;
  size_t population_ = 0;
};

}  // namespace dejabug
