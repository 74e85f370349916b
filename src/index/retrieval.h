// The paper's two steps (section III-D): the inverted index proposes the textually closest past changes,
// and a tree kernel ranks them. Term weights count known commits only, and the cut comes after that filter.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "index/knowledge.h"
#include "kernel/kernel.h"

namespace dejabug {

constexpr size_t kCandidates = 100;
// How many statements on each side of those that a change wrote count as its site.
constexpr uint32_t kQueryReach = 2;

// How many of a fix's site terms a function must have for its edits to be worth trying.
constexpr size_t needed_site_hits(size_t site_terms) {
  return std::max(((2 * site_terms) + 4) / 5, site_terms <= 2 ? size_t{1} : size_t{2});
}

struct Retrieved {
  uint32_t entry = 0;
  double text_score = 0;
  uint32_t site_hits = 0;  // How many statements at the fix's edits stand at the query's too.
  bool by_phrase = false;  // It and another fix changed a phrase that the query has.
};

struct Query {
  Terms sites;
  Terms terms;
  Terms phrases;
  size_t population = 0;  // How many entries `admits` accepts.
  std::function<bool(const FixEntry&)> admits;
};

// Holds scratch space, so each thread needs its own.
class Retriever {
 public:
  explicit Retriever(const Index& index) : index_(index), positions_(index.entries().size(), kNone) {}

  // Closest first.
  std::vector<Retrieved> closest(const Query& query);

 private:
  const Index& index_;
  std::vector<uint32_t> positions_;
  std::vector<uint32_t> admitted_;
};

// Past fixes that resemble a function, above all at the given statements.
Query query_for_fixes(const Knowledge& knowledge, const Function& function,
                      std::span<const Range> statements);

// Keeps trees ready between queries. Each thread needs its own.
class Ranker {
 public:
  Ranker(KernelKind kind, Labels labels) : settings_{.kind = kind}, labels_(labels) {}

  // The normalised kernel of `query` with each of `others`.
  std::vector<double> similarities(const Function& query, std::span<const Function* const> others);

 private:
  TreeId tree_of(const Function& function);

  KernelSettings settings_;
  Labels labels_;
  std::unique_ptr<Forest> forest_;
  std::unique_ptr<Kernel> kernel_;
  absl::flat_hash_map<std::pair<uint64_t, const Language*>, TreeId> trees_;
  size_t nodes_ = 0;
};

}  // namespace dejabug
