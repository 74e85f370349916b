#include "clones/search.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/hash.h"
#include "clones/measure.h"

namespace dejabug {
namespace {

// A function's lines as a set: the second `}` is another element than the first.
struct Bag {
  uint32_t function = 0;
  uint32_t tokens = 0;
  std::array<uint64_t, 2> bits{};  // Each element flips one bit, so the bits that differ are a lower bound on
                                   // the elements that differ.
  std::vector<uint32_t> elements;  // By rank, rarest first.

  uint32_t size() const { return static_cast<uint32_t>(elements.size()); }
};

uint32_t needed(double least, uint32_t size) {
  return static_cast<uint32_t>(std::ceil((least * size) - 1e-9));
}

std::vector<Bag> bags_of(std::span<const Fingerprint* const> functions) {
  std::vector<Bag> bags(functions.size());
  tbb::parallel_for(size_t{0}, bags.size(), [&](size_t i) {
    Bag& bag = bags[i];
    bag = {static_cast<uint32_t>(i),
           static_cast<uint32_t>(functions[i]->tokens.size()),
           {},
           functions[i]->line_hashes(&Line::shape)};
    std::ranges::sort(bag.elements);
    uint32_t previous = 0;
    uint32_t repeats = 0;
    for (uint32_t& element : bag.elements) {
      repeats = std::exchange(previous, element) == element ? repeats + 1 : 0;
      element = fold(mix(element, uint64_t{repeats} << 32));
      bag.bits[element & 1] ^= uint64_t{1} << (element >> 26);
    }
  });
  std::ranges::stable_sort(bags, {}, &Bag::size);
  return bags;
}

// Replaces elements by their ranks, and returns how many ranks there are.
size_t rank_by_rarity(std::vector<Bag>& bags) {
  absl::flat_hash_map<uint32_t, uint32_t> numbers;
  std::vector<uint32_t> counts;
  for (Bag& bag : bags) {
    for (uint32_t& element : bag.elements) {
      element = numbers.try_emplace(element, counts.size()).first->second;
      if (element == counts.size()) counts.push_back(0);
      ++counts[element];
    }
  }
  std::vector<uint32_t> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t number) { return counts[number]; });
  std::vector<uint32_t> ranks(order.size());
  for (uint32_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  tbb::parallel_for(size_t{0}, bags.size(), [&](size_t i) {
    for (uint32_t& element : bags[i].elements) element = ranks[element];
    std::ranges::sort(bags[i].elements);
  });
  return ranks.size();
}

bool overlap_reaches(const Bag& a, const Bag& b, uint32_t wanted) {
  uint32_t common = 0;
  for (uint32_t i = 0, j = 0; common < wanted;) {
    if (common + std::min(a.size() - i, b.size() - j) < wanted) return false;
    const uint32_t x = a.elements[i];
    const uint32_t y = b.elements[j];
    common += static_cast<uint32_t>(x == y);
    i += static_cast<uint32_t>(x <= y);
    j += static_cast<uint32_t>(x >= y);
  }
  return true;
}

class Search {
 public:
  Search(std::span<const Fingerprint* const> functions, double least)
      : functions_(functions), least_(least), bags_(bags_of(functions)) {
    starts_.resize(rank_by_rarity(bags_) + 2);
    for (const Bag& bag : bags_) {
      for (const uint32_t element : prefix(bag)) ++starts_[element + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(starts_.back());
    for (uint32_t index = 0; index < bags_.size(); ++index) {
      uint32_t rest = bags_[index].size();
      for (const uint32_t element : prefix(bags_[index])) entries_[starts_[element + 1]++] = {index, rest--};
    }
  }

  // Compares one function with those that are no longer. `seen` has an entry for each function.
  void probe(uint32_t index, std::vector<uint32_t>& seen, std::vector<Edge>& edges) const {
    const Bag& bag = bags_[index];
    const uint32_t wanted = needed(least_, bag.size());
    const auto shortest =
        static_cast<uint32_t>(std::ranges::lower_bound(bags_, wanted, {}, &Bag::size) - bags_.begin());
    std::optional<Yardstick> yardstick;
    for (const uint32_t element : prefix(bag)) {
      const std::span<const Entry> entries(entries_.data() + starts_[element],
                                           entries_.data() + starts_[element + 1]);
      for (auto entry = std::ranges::lower_bound(entries, shortest, {}, &Entry::bag); entry->bag < index;
           ++entry) {
        if (entry->rest < wanted || std::exchange(seen[entry->bag], index) == index) continue;
        const Bag& other = bags_[entry->bag];
        const int differing =
            std::popcount(bag.bits[0] ^ other.bits[0]) + std::popcount(bag.bits[1] ^ other.bits[1]);
        if (bag.size() + other.size() < (2 * wanted) + differing ||
            std::min(bag.tokens, other.tokens) < needed(least_, std::max(bag.tokens, other.tokens)) ||
            !overlap_reaches(bag, other, wanted)) {
          continue;
        }
        if (!yardstick) yardstick.emplace(*functions_[bag.function]);
        const double similarity = yardstick->measure(*functions_[other.function], least_).similarity;
        if (similarity >= least_)
          edges.push_back(
              {std::min(bag.function, other.function), std::max(bag.function, other.function), similarity});
      }
    }
  }

 private:
  struct Entry {
    uint32_t bag;
    uint32_t rest;  // How many of its elements stand from this one on.
  };

  std::span<const uint32_t> prefix(const Bag& bag) const {
    return std::span(bag.elements).first(bag.size() - std::max(needed(least_, bag.size()), 1U) + 1);
  }

  std::span<const Fingerprint* const> functions_;
  double least_;
  std::vector<Bag> bags_;  // Shortest first.
  std::vector<uint32_t> starts_;
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Edge> similar_pairs(std::span<const Fingerprint* const> functions, double least) {
  struct Worker {
    std::vector<uint32_t> seen;
    std::vector<Edge> edges;
  };
  const Search search(functions, least);
  tbb::enumerable_thread_specific<Worker> workers(Worker{std::vector<uint32_t>(functions.size(), kNone), {}});
  tbb::parallel_for(uint32_t{0}, static_cast<uint32_t>(functions.size()), [&](uint32_t index) {
    Worker& worker = workers.local();
    search.probe(index, worker.seen, worker.edges);
  });
  std::vector<Edge> edges;
  for (const Worker& worker : workers) edges.insert(edges.end(), worker.edges.begin(), worker.edges.end());
  tbb::parallel_sort(edges,
                     [](const Edge& x, const Edge& y) { return std::pair(x.a, x.b) < std::pair(y.a, y.b); });
  return edges;
}

}  // namespace dejabug
