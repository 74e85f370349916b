#include "papers/rankers.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "base/measures.h"

namespace dejabug {

Rankers::Rankers(Labels labels) {
  for (const KernelKind kind : {KernelKind::Stk, KernelKind::Sstk, KernelKind::Ptk})
    kernels_.emplace_back(kind, labels);
}

const std::vector<uint32_t>& Rankers::lines_of(const FunctionPointer& function) {
  std::vector<uint32_t>& lines = lines_[function->content];
  if (lines.empty()) lines = Fingerprint::of({function, 1}).line_hashes(&Line::shape);
  return lines;
}

std::array<std::vector<uint32_t>, Rankers::kCount> Rankers::rank(const FunctionPointer& query,
                                                                 std::span<const FunctionPointer> others) {
  constexpr double kLeastLineSimilarity = 0.7;
  std::vector<const Function*> functions;
  for (const FunctionPointer& other : others) functions.push_back(other.get());
  const auto by_lines = [&] {
    const size_t size = lines_of(query).size();
    const LcsPattern pattern(lines_of(query));
    std::vector<double> scores;
    for (const FunctionPointer& other : others) {
      const std::vector<uint32_t>& lines = lines_of(other);
      const double similarity =
          static_cast<double>(pattern.length_with(lines)) / static_cast<double>(std::max(size, lines.size()));
      scores.push_back(similarity >= kLeastLineSimilarity ? similarity : -1);
    }
    return scores;
  };
  std::array<std::vector<uint32_t>, kCount> orders;
  tbb::parallel_for(size_t{0}, kCount, [&](size_t way) {
    const std::vector<double> scores =
        way < kernels_.size() ? kernels_[way].similarities(*query, functions) : by_lines();
    for (uint32_t i = 0; i < scores.size(); ++i) {
      if (scores[i] >= 0) orders[way].push_back(i);
    }
    std::ranges::stable_sort(orders[way], std::greater(), [&](uint32_t i) { return scores[i]; });
  });
  return orders;
}

void RetrievalScore::add(Rankers& rankers, const FunctionPointer& query,
                         std::span<const FunctionPointer> others, const std::vector<bool>& relevant) {
  constexpr size_t kTop = 10;
  const auto all_relevant = static_cast<double>(std::count(relevant.begin(), relevant.end(), true));
  if (all_relevant == 0) return;
  ++queries_;
  for (size_t way = 0; const std::vector<uint32_t>& order : rankers.rank(query, others)) {
    double found = 0;
    for (size_t rank = 1; rank <= order.size(); ++rank) {
      if (!relevant[order[rank - 1]]) continue;
      sums_[Rankers::kCount + way] += ++found / static_cast<double>(rank) / all_relevant;
      if (rank <= kTop) sums_[way] += 1 / static_cast<double>(std::min(kTop, order.size()));
    }
    ++way;
  }
}

std::vector<double> RetrievalScore::means() const {
  std::vector<double> means;
  means.reserve(sums_.size());
  for (const double sum : sums_) means.push_back(ratio(sum, queries_));
  return means;
}

std::vector<std::string> RetrievalScore::columns(const std::string& first) {
  std::vector<std::string> names = {first};
  for (const char* measure : {"P@10 ", "MAP "}) {
    for (const std::string& way : Rankers::kNames) names.push_back(measure + way);
  }
  return names;
}

}  // namespace dejabug
