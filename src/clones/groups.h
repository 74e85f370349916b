#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "clones/corpus.h"
#include "clones/measure.h"
#include "clones/search.h"

namespace dejabug {

// A function of the corpus, or a block of it.
struct Fragment {
  uint32_t function;
  uint32_t start_line;
  uint32_t end_line;
  uint32_t tokens;

  static Fragment whole(const Corpus& corpus, uint32_t function);
};

using PairVisitor = std::function<void(const Fragment&, const Fragment&)>;

// Every two members are clones of at least this type and similarity.
struct CloneGroup {
  CloneType type = CloneType::T1;
  double similarity = 1;
  bool is_block = false;
  bool is_of_tests = false;  // At most one member is product code.
  Noise noise = Noise::None;
  double gain = 0;  // Roughly, how many tokens would go if the copies were merged.
  std::vector<Fragment> members;

  void for_each_pair(const PairVisitor& visit) const;
};

struct Clones {
  std::vector<CloneGroup> groups;  // Greatest gain first; then those of tests, and noise last.
  size_t accepted_groups = 0;      // Left out because a baseline or an older commit has them.
  size_t test_groups = 0;
  bool hides_tests = false;  // Then `groups` lacks those.
  size_t hidden_groups = 0;
  size_t hidden_tables = 0;  // Functions that were not compared.
};

enum class Noises : uint8_t { Hide, Show };

// The corpus must outlive it.
class CloneSearch {
 public:
  CloneSearch(const Corpus& corpus, double min_similarity, Noises noises);

  Clones groups() const;

  // Every pair that reaches the threshold, noise included, even where no group holds both.
  void for_each_pair(const PairVisitor& visit) const;

 private:
  const Edge* edge_between(uint32_t a, uint32_t b) const;
  std::vector<std::vector<uint32_t>> clusters() const;
  CloneGroup group_of(const std::vector<uint32_t>& cluster) const;
  std::vector<CloneGroup> block_groups() const;

  const Corpus& corpus_;
  Noises noises_;
  size_t tables_ = 0;
  std::vector<std::vector<uint32_t>> alike_;  // The functions of each distinct shape.
  std::vector<const Fingerprint*> shapes_;    // The first of each.
  std::vector<Edge> edges_;                   // Between shapes.
  std::vector<uint32_t> edge_starts_;
};

}  // namespace dejabug
