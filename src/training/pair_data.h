#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "tbcnn/model.h"

namespace dejabug {

// The label of a clone whose type is unknown.
constexpr uint32_t kUntypedClone = kNoClone + 1;

// Trees, and pairs of them whose labels are positions in kClassNames.
struct PairData {
  std::vector<NodeTree> trees;
  std::vector<Pair> pairs;
  // For data without labels: trees with the same number are versions of one function. Any two others in a
  // batch then count as no clones.
  std::vector<uint32_t> families;
};

// Some pairs, renumbered to the distinct trees that they use.
struct Minibatch {
  std::vector<const NodeTree*> trees;
  std::vector<Pair> pairs;

  Minibatch(const PairData& data, std::span<const Pair> chosen, bool add_negatives);
};

// Reads lines of {"language": ..., "a": code, "b": code, "label": type or "FALSE"}.
PairData read_labelled_pairs(const std::string& path);

// Throws Error unless the label is a clone type or FALSE.
uint32_t class_named(std::string_view label);

// The same in every standard library, unlike std::shuffle.
template <class T>
void shuffle(std::vector<T>& items, std::mt19937_64& random) {
  for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[random() % i]);
}

// At most `count` of the items, at random.
template <class T>
std::vector<T> sample(std::vector<T> items, size_t count, std::mt19937_64& random) {
  shuffle(items, random);
  items.resize(std::min(items.size(), count));
  return items;
}

}  // namespace dejabug
