#pragma once

#include <random>
#include <string>

#include "tbcnn/matrix.h"

namespace dejabug {

struct Parameter {
  enum Rule : uint8_t {
    Whole,
    Table,    // Embeddings, of which a batch reads little: only `touched_rows` have a gradient.
    Average,  // Not learned: it follows the batches' mean, and `gradient` holds the way there.
  };

  std::string name;
  Matrix values;
  // Empty until training starts.
  Matrix gradient;
  Matrix means;
  Matrix squares;
  Rule rule = Whole;
  std::vector<uint32_t> touched_rows;

  Parameter(std::string title, size_t rows, size_t columns) : name(std::move(title)), values(rows, columns) {}

  void randomize(std::mt19937_64& random, float bound);
  void start_training();
  void update(const AdamStep& step);
};

// A number from -1 to 1. The standard's distributions differ between libraries; this does not.
inline float symmetric_unit(std::mt19937_64& random) {
  return (static_cast<float>(random() >> 40) / (1 << 23)) - 1;
}

// output = input * weights + bias
struct Dense {
  Parameter weights;
  Parameter bias;

  Dense(const std::string& name, size_t inputs, size_t outputs)
      : weights(name + ".weights", inputs, outputs), bias(name + ".bias", 1, outputs) {}

  Matrix forward(const Matrix& input) const;
  // Adds to the parameters' gradients, and returns that of the input.
  Matrix backward(const Matrix& input, const Matrix& output_gradient);
};

}  // namespace dejabug
