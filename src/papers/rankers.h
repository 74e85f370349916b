#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <vector>

#include "clones/measure.h"
#include "index/retrieval.h"

namespace dejabug {

// The ways of ranking that the tree-kernel paper compares: its three kernels, and a baseline in the style of
// NiCad, which compares pretty-printed lines and retrieves nothing that differs by over 30%.
class Rankers {
 public:
  static constexpr size_t kCount = 4;
  static inline const std::vector<std::string> kNames = {"STK", "SSTK", "PTK", "Lines"};

  explicit Rankers(Labels labels);

  // For each way, the positions in `others` of what it retrieves, best first.
  std::array<std::vector<uint32_t>, kCount> rank(const FunctionPointer& query,
                                                 std::span<const FunctionPointer> others);

 private:
  const std::vector<uint32_t>& lines_of(const FunctionPointer& function);

  std::vector<Ranker> kernels_;
  absl::flat_hash_map<uint64_t, std::vector<uint32_t>> lines_;
};

// Mean precision at 10 and mean average precision, for each way of ranking.
class RetrievalScore {
 public:
  // `relevant` has an entry for each of `others`. A query with nothing relevant does not count.
  void add(Rankers& rankers, const FunctionPointer& query, std::span<const FunctionPointer> others,
           const std::vector<bool>& relevant);

  double queries() const { return queries_; }
  // The precisions, then the MAPs.
  std::vector<double> means() const;
  static std::vector<std::string> columns(const std::string& first);

 private:
  double queries_ = 0;
  std::array<double, 2 * Rankers::kCount> sums_{};
};

}  // namespace dejabug
