#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace dejabug {

// Rows are padded with zeros to a whole number of the widest vectors.
class Matrix {
 public:
  static constexpr size_t kAlignment = 16;

  Matrix() = default;
  Matrix(size_t rows, size_t columns)
      : rows_(rows),
        columns_(columns),
        stride_((columns + kAlignment - 1) / kAlignment * kAlignment),
        values_(rows * stride_) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t stride() const { return stride_; }
  float* operator[](size_t row) { return values_.data() + (row * stride_); }
  const float* operator[](size_t row) const { return values_.data() + (row * stride_); }
  std::span<const float> row(size_t index) const { return {(*this)[index], columns_}; }

  Matrix transposed() const;

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  size_t stride_ = 0;
  std::vector<float> values_;
};

// These use the best instruction set that the processor has. Products are threaded, and their results do
// not depend on the number of threads.

// c += a * b, and c += transpose(a) * b.
void add_product(const Matrix& a, const Matrix& b, Matrix& c);
void add_transposed_product(const Matrix& a, const Matrix& b, Matrix& c);

void add_scaled(float* target, const float* source, float scale, size_t count);
void apply_tanh(float* values, size_t padded_count);
// Where `values` exceeds `best`, takes it and notes `index`.
void take_maxima(float* best, uint32_t* indices, const float* values, uint32_t index, size_t padded_count);

struct AdamStep {
  static constexpr float kMeanDecay = 0.9F;
  static constexpr float kSquareDecay = 0.999F;

  float rate;  // With the correction for the moments' start at zero.

  // Also clears the gradient.
  void apply(float* values, float* gradient, float* means, float* squares, size_t padded_count) const;
};

}  // namespace dejabug
