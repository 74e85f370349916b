// One pass of the TBCNN paper (sections 3.3 and 3.4): two encoded functions, dense layers and a softmax.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tbcnn/encoder.h"

namespace dejabug {

// Two trees by their positions, and the pair's class.
struct Pair {
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t label = 0;
  float weight = 1;
};

// Reading is thread-safe.
class Network {
 public:
  // All parameters are zero until `randomize`.
  explicit Network(const Architecture& architecture);
  void randomize(uint64_t seed);

  const Architecture& architecture() const { return architecture_; }
  std::vector<Parameter*> parameters();
  Parameter& types() { return encoder_.types(); }

  // One row for each tree, encoded once, in parallel.
  Matrix encode(std::span<const NodeTree* const> trees) const;
  // Each class's probability, for pairs of rows of `vectors`.
  Matrix classify(const Matrix& vectors, std::span<const Pair> pairs) const;

  // The pairs' weighted cross-entropy. Adds its gradient to the parameters'.
  double learn(std::span<const NodeTree* const> trees, std::span<const Pair> pairs);

 private:
  // The input of each dense layer, then the probabilities.
  std::vector<Matrix> activations(const Matrix& vectors, std::span<const Pair> pairs) const;

  Architecture architecture_;
  Encoder encoder_;
  std::vector<Dense> classifier_;
};

double cross_entropy(const Matrix& probabilities, std::span<const Pair> pairs);

}  // namespace dejabug
