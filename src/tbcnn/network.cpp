#include "tbcnn/network.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "tbcnn/pair_features.h"

namespace dejabug {
namespace {

constexpr float kLeak = 0.01F;

void apply_softmax(Matrix& scores) {
  for (size_t row = 0; row < scores.rows(); ++row) {
    const std::span<float> values(scores[row], scores.columns());
    const float highest = std::ranges::max(values);
    float sum = 0;
    for (float& value : values) sum += value = std::exp(value - highest);
    for (float& value : values) value /= sum;
  }
}

// Scales `values` where the leaky ReLU's output is negative.
void leak(Matrix& values, const Matrix& signs) {
  for (size_t row = 0; row < values.rows(); ++row) {
    std::ranges::transform(values.row(row), signs.row(row), values[row],
                           [](float value, float sign) { return value * (sign < 0 ? kLeak : 1); });
  }
}

}  // namespace

Network::Network(const Architecture& architecture) : architecture_(architecture), encoder_(architecture) {
  size_t inputs = feature_count(architecture);
  for (const size_t outputs : architecture.hidden)
    classifier_.emplace_back(fmt::format("hidden{}", classifier_.size()), std::exchange(inputs, outputs),
                             outputs);
  classifier_.emplace_back("output", inputs, architecture.classes);
}

std::vector<Parameter*> Network::parameters() {
  std::vector<Parameter*> all = encoder_.parameters();
  for (Dense& layer : classifier_) all.insert(all.end(), {&layer.weights, &layer.bias});
  return all;
}

void Network::randomize(uint64_t seed) {
  std::mt19937_64 random(seed);
  for (Parameter* parameter : parameters()) {
    const auto fan = static_cast<float>(parameter->values.rows() + parameter->values.columns());
    if (parameter->values.rows() > 1)
      parameter->randomize(random, parameter->rule == Parameter::Table ? 0.5F : std::sqrt(6 / fan));
  }
  if (architecture_.pairing == PairInput::Cosine) classifier_.back().weights.values[0][1] = 1;
}

Matrix Network::encode(std::span<const NodeTree* const> trees) const {
  constexpr size_t kTreesPerBatch = 64;
  Matrix vectors(trees.size(), architecture_.vector_size());
  tbb::parallel_for(size_t{0}, trees.size(), kTreesPerBatch, [&](size_t first) {
    const Matrix part =
        encoder_.forward(trees.subspan(first, std::min(kTreesPerBatch, trees.size() - first))).vectors;
    std::copy_n(part[0], part.rows() * part.stride(), vectors[first]);
  });
  return vectors;
}

std::vector<Matrix> Network::activations(const Matrix& vectors, std::span<const Pair> pairs) const {
  std::vector<Matrix> all;
  all.push_back(pair_features(architecture_, vectors, pairs));
  for (const Dense& layer : classifier_) {
    all.push_back(layer.forward(all.back()));
    &layer == &classifier_.back() ? apply_softmax(all.back()) : leak(all.back(), all.back());
  }
  return all;
}

Matrix Network::classify(const Matrix& vectors, std::span<const Pair> pairs) const {
  return std::move(activations(vectors, pairs).back());
}

double cross_entropy(const Matrix& probabilities, std::span<const Pair> pairs) {
  double loss = 0;
  for (size_t i = 0; i < pairs.size(); ++i)
    loss -= pairs[i].weight * std::log(std::max(probabilities[i][pairs[i].label], 1e-30F));
  return loss;
}

double Network::learn(std::span<const NodeTree* const> trees, std::span<const Pair> pairs) {
  const Encoder::Trace trace = encoder_.forward(trees);
  const std::vector<Matrix> values = activations(trace.vectors, pairs);
  Matrix gradient(pairs.size(), architecture_.classes);
  for (size_t i = 0; i < pairs.size(); ++i) {
    add_scaled(gradient[i], values.back()[i], pairs[i].weight, gradient.columns());
    gradient[i][pairs[i].label] -= pairs[i].weight;
  }
  for (size_t layer = classifier_.size(); layer-- > 0;) {
    gradient = classifier_[layer].backward(values[layer], gradient);
    if (layer > 0) leak(gradient, values[layer]);
  }
  encoder_.backward(trace, vectors_gradient(architecture_, trace.vectors, pairs, gradient));
  return cross_entropy(values.back(), pairs);
}

}  // namespace dejabug
