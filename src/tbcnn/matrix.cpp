#include "tbcnn/matrix.h"

#include <tbb/parallel_for.h>

#include <array>

// Highway compiles the block below once for each instruction set, by including this file again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tbcnn/matrix.cpp"
#include <hwy/foreach_target.h>
// It must come after.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dejabug::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Matrix::kAlignment / 2>;

// Element (row, k) of the left factor is a[row * row_step + k * k_step].
struct Left {
  const float* a;
  size_t row_step;
  size_t k_step;
};

// Keeps a block of kRows rows and two vectors in registers while it runs along k.
template <size_t kRows>
HWY_INLINE void add_block(Left left, const float* b, size_t depth, float* c, size_t stride) {
  const Floats d;
  std::array<hn::Vec<Floats>, 2 * kRows> sums;
#pragma GCC unroll 12
  for (size_t i = 0; i < 2 * kRows; ++i)
    sums[i] = hn::LoadU(d, c + (i / 2 * stride) + (i % 2 * hn::Lanes(d)));
  for (size_t k = 0; k < depth; ++k, b += stride, left.a += left.k_step) {
    const auto low = hn::LoadU(d, b);
    const auto high = hn::LoadU(d, b + hn::Lanes(d));
#pragma GCC unroll 6
    for (size_t row = 0; row < kRows; ++row) {
      const auto factor = hn::Set(d, left.a[row * left.row_step]);
      sums[2 * row] = hn::MulAdd(factor, low, sums[2 * row]);
      sums[(2 * row) + 1] = hn::MulAdd(factor, high, sums[(2 * row) + 1]);
    }
  }
#pragma GCC unroll 12
  for (size_t i = 0; i < 2 * kRows; ++i)
    hn::StoreU(sums[i], d, c + (i / 2 * stride) + (i % 2 * hn::Lanes(d)));
}

void add_rows(const float* a, size_t row_step, size_t k_step, const Matrix& b, Matrix& c, size_t begin,
              size_t end) {
  constexpr size_t kRows = 6;
  constexpr size_t kDepth = 128;  // So that a panel of b stays in the first-level cache.
  for (size_t k = 0; k < b.rows(); k += kDepth) {
    const size_t depth = std::min(kDepth, b.rows() - k);
    for (size_t column = 0; column < b.columns(); column += 2 * hn::Lanes(Floats())) {
      const auto left = [&](size_t row) {
        return Left{a + (row * row_step) + (k * k_step), row_step, k_step};
      };
      size_t row = begin;
      for (; row + kRows <= end; row += kRows)
        add_block<kRows>(left(row), b[k] + column, depth, c[row] + column, b.stride());
      for (; row < end; ++row) add_block<1>(left(row), b[k] + column, depth, c[row] + column, b.stride());
    }
  }
}

void add_scaled_values(float* target, const float* source, float scale, size_t count) {
  const Floats d;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    hn::StoreU(hn::MulAdd(hn::Set(d, scale), hn::LoadU(d, source + i), hn::LoadU(d, target + i)), d,
               target + i);
  }
  for (; i < count; ++i) target[i] += scale * source[i];
}

// Lambert's continued fraction, cut where it is within 1e-4.
void tanh_values(float* values, size_t count) {
  const Floats d;
  const auto constant = [&](float value) HWY_ATTR { return hn::Set(d, value); };
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto x = hn::Clamp(hn::LoadU(d, values + i), constant(-4.97F), constant(4.97F));
    const auto s = hn::Mul(x, x);
    const auto above =
        hn::MulAdd(hn::MulAdd(hn::Add(s, constant(378)), s, constant(17325)), s, constant(135135));
    const auto below = hn::MulAdd(hn::MulAdd(hn::MulAdd(s, constant(28), constant(3150)), s, constant(62370)),
                                  s, constant(135135));
    hn::StoreU(hn::Div(hn::Mul(x, above), below), d, values + i);
  }
}

void maximum_values(float* best, uint32_t* indices, const float* values, uint32_t index, size_t count) {
  const Floats d;
  const hn::RebindToUnsigned<Floats> u;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, values + i);
    const auto is_greater = hn::Gt(value, hn::LoadU(d, best + i));
    hn::StoreU(hn::Max(value, hn::LoadU(d, best + i)), d, best + i);
    hn::StoreU(hn::IfThenElse(hn::RebindMask(u, is_greater), hn::Set(u, index), hn::LoadU(u, indices + i)), u,
               indices + i);
  }
}

void adam_values(float rate, float* values, float* gradient, float* means, float* squares, size_t count) {
  const Floats d;
  // Moments that decayed into denormal numbers would slow every step.
  const auto tiny = hn::Set(d, 1e-15F);
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto g = hn::LoadU(d, gradient + i);
    auto mean = hn::MulAdd(hn::Set(d, AdamStep::kMeanDecay), hn::Sub(hn::LoadU(d, means + i), g), g);
    mean = hn::IfThenZeroElse(hn::Lt(hn::Abs(mean), tiny), mean);
    const auto squared = hn::MulAdd(g, g, hn::Mul(tiny, tiny));
    const auto square =
        hn::MulAdd(hn::Set(d, AdamStep::kSquareDecay), hn::Sub(hn::LoadU(d, squares + i), squared), squared);
    const auto step = hn::Div(mean, hn::Add(hn::Sqrt(square), hn::Set(d, 1e-8F)));
    hn::StoreU(hn::NegMulAdd(hn::Set(d, rate), step, hn::LoadU(d, values + i)), d, values + i);
    hn::StoreU(mean, d, means + i);
    hn::StoreU(square, d, squares + i);
    hn::StoreU(hn::Zero(d), d, gradient + i);
  }
}

}  // namespace dejabug::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dejabug {

HWY_EXPORT(add_rows);
HWY_EXPORT(add_scaled_values);
HWY_EXPORT(tanh_values);
HWY_EXPORT(maximum_values);
HWY_EXPORT(adam_values);

namespace {

void multiply(const float* a, size_t row_step, size_t k_step, const Matrix& b, Matrix& c) {
  constexpr size_t kRowsPerTask = 48;
  tbb::parallel_for(size_t{0}, c.rows(), kRowsPerTask, [&](size_t begin) {
    HWY_DYNAMIC_DISPATCH(add_rows)(a, row_step, k_step, b, c, begin,
                                   std::min(begin + kRowsPerTask, c.rows()));
  });
}

}  // namespace

Matrix Matrix::transposed() const {
  Matrix result(columns_, rows_);
  for (size_t block = 0; block < rows_; block += kAlignment) {
    for (size_t column = 0; column < columns_; ++column) {
      for (size_t row = block; row < std::min(block + kAlignment, rows_); ++row)
        result[column][row] = (*this)[row][column];
    }
  }
  return result;
}

void add_product(const Matrix& a, const Matrix& b, Matrix& c) {
  multiply(a[0], a.stride(), 1, b, c);
}

void add_transposed_product(const Matrix& a, const Matrix& b, Matrix& c) {
  multiply(a[0], 1, a.stride(), b, c);
}

void add_scaled(float* target, const float* source, float scale, size_t count) {
  HWY_DYNAMIC_DISPATCH(add_scaled_values)(target, source, scale, count);
}

void apply_tanh(float* values, size_t padded_count) {
  HWY_DYNAMIC_DISPATCH(tanh_values)(values, padded_count);
}

void take_maxima(float* best, uint32_t* indices, const float* values, uint32_t index, size_t padded_count) {
  HWY_DYNAMIC_DISPATCH(maximum_values)(best, indices, values, index, padded_count);
}

void AdamStep::apply(float* values, float* gradient, float* means, float* squares,
                     size_t padded_count) const {
  HWY_DYNAMIC_DISPATCH(adam_values)(rate, values, gradient, means, squares, padded_count);
}

}  // namespace dejabug
#endif
