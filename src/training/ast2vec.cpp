#include "training/ast2vec.h"

#include <cmath>
#include <numeric>

namespace dejabug {

namespace {

// Unchecked, the vectors of frequent types grow until they saturate the convolution.
void limit_length(float* vector, size_t width) {
  constexpr float kLongest = 2;
  const float length = std::sqrt(std::inner_product(vector, vector + width, vector, 0.0F));
  if (length > kLongest) add_scaled(vector, vector, (kLongest / length) - 1, width);
}

}  // namespace

void pretrain_types(Parameter& types, std::span<const NodeTree* const> trees, uint64_t seed) {
  constexpr size_t kMaxSteps = 200'000;
  constexpr int kNegatives = 3;
  constexpr float kRate = 0.05F;
  std::vector<std::pair<uint16_t, uint16_t>> edges;
  for (const NodeTree* tree : trees) {
    std::vector<uint16_t> parents;
    for (const NetNode& node : *tree) {
      if (!parents.empty()) {
        edges.insert(edges.end(), {{node.type, parents.back()}, {parents.back(), node.type}});
        parents.pop_back();
      }
      parents.insert(parents.end(), node.children, node.type);
    }
  }
  const size_t width = types.values.columns();
  Matrix contexts(types.values.rows(), width);
  std::mt19937_64 random(seed);
  const size_t steps = std::min(edges.size(), kMaxSteps);
  for (size_t step = 0; step < steps; ++step) {
    const auto [type, context] = edges[random() % edges.size()];
    float* vector = types.values[type];
    for (int draw = 0; draw <= kNegatives; ++draw) {
      float* other = contexts[draw == 0 ? context : edges[random() % edges.size()].second];
      const float error = (draw == 0 ? 1.0F : 0.0F) -
                          (1 / (1 + std::exp(-std::inner_product(vector, vector + width, other, 0.0F))));
      const float change = error * kRate * (1 - (static_cast<float>(step) / static_cast<float>(steps)));
      add_scaled(vector, other, change, width);
      add_scaled(other, vector, change, width);
      limit_length(other, width);
    }
    limit_length(vector, width);
  }
}

}  // namespace dejabug
