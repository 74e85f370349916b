#include "tbcnn/layers.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace dejabug {

void Parameter::randomize(std::mt19937_64& random, float bound) {
  for (size_t row = 0; row < values.rows(); ++row)
    std::generate_n(values[row], values.columns(), [&] { return bound * symmetric_unit(random); });
}

void Parameter::start_training() {
  gradient = means = squares = Matrix(values.rows(), values.columns());
}

void Parameter::update(const AdamStep& step) {
  const auto update_rows = [&](size_t first, size_t count) {
    step.apply(values[first], gradient[first], means[first], squares[first], count * values.stride());
  };
  if (rule == Average) {
    add_scaled(values[0], gradient[0], 0.2F, values.stride());
    gradient = Matrix(1, values.columns());
    return;
  }
  if (rule == Whole) {
    constexpr size_t kRowsPerTask = 64;
    tbb::parallel_for(size_t{0}, values.rows(), kRowsPerTask,
                      [&](size_t row) { update_rows(row, std::min(kRowsPerTask, values.rows() - row)); });
    return;
  }
  std::ranges::sort(touched_rows);
  touched_rows.erase(std::ranges::unique(touched_rows).begin(), touched_rows.end());
  for (const uint32_t row : touched_rows) update_rows(row, 1);
  touched_rows.clear();
}

Matrix Dense::forward(const Matrix& input) const {
  Matrix output(input.rows(), bias.values.columns());
  for (size_t row = 0; row < output.rows(); ++row) std::ranges::copy(bias.values.row(0), output[row]);
  add_product(input, weights.values, output);
  return output;
}

Matrix Dense::backward(const Matrix& input, const Matrix& output_gradient) {
  for (size_t row = 0; row < input.rows(); ++row)
    add_scaled(bias.gradient[0], output_gradient[row], 1, output_gradient.stride());
  add_transposed_product(input, output_gradient, weights.gradient);
  Matrix input_gradient(input.rows(), input.columns());
  add_product(output_gradient, weights.values.transposed(), input_gradient);
  return input_gradient;
}

}  // namespace dejabug
