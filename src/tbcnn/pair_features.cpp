#include "tbcnn/pair_features.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dejabug {
namespace {

// The cosine is stretched and shifted so that the classifier starts near a useful slope.
constexpr float kCosineScale = 12;
constexpr float kCosineMiddle = 0.5F;
constexpr float kLeastDistance = 1e-4F;

float dot(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

float length_of(std::span<const float> vector) {
  return std::sqrt(dot(vector, vector) + 1e-12F);
}

// The mean absolute difference within one pool, which is never 0.
float distance(const float* u, const float* v, size_t width) {
  float sum = 0;
  for (size_t i = 0; i < width; ++i) sum += std::abs(u[i] - v[i]);
  return kLeastDistance + (sum / static_cast<float>(width));
}

void add_symmetric_gradient(const Architecture& architecture, const float* u, const float* v,
                            const float* gradient, float* u_gradient) {
  const size_t size = architecture.vector_size();
  const size_t width = size / architecture.pools();
  for (size_t pool = 0; pool < architecture.pools(); ++pool) {
    const size_t first = pool * width;
    const float through_distance =
        gradient[size + pool] / (distance(u + first, v + first, width) * static_cast<float>(width));
    for (size_t i = first; i < first + width; ++i) {
      const float sign = static_cast<float>(u[i] > v[i]) - static_cast<float>(u[i] < v[i]);
      u_gradient[i] += sign * (gradient[i] + through_distance);
    }
  }
}

}  // namespace

size_t feature_count(const Architecture& architecture) {
  if (architecture.pairing == PairInput::Cosine) return 1;
  return architecture.vector_size() +
         (architecture.pairing == PairInput::Symmetric ? architecture.pools() : architecture.vector_size());
}

Matrix unit_rows(const Matrix& vectors) {
  Matrix units(vectors.rows(), vectors.columns());
  for (size_t row = 0; row < units.rows(); ++row)
    add_scaled(units[row], vectors[row], 1 / length_of(vectors.row(row)), units.stride());
  return units;
}

Matrix pair_features(const Architecture& architecture, const Matrix& vectors, std::span<const Pair> pairs) {
  Matrix features(pairs.size(), feature_count(architecture));
  const size_t size = vectors.columns();
  const size_t width = size / architecture.pools();
  const Matrix units = architecture.pairing == PairInput::Cosine ? unit_rows(vectors) : Matrix();
  for (size_t i = 0; i < pairs.size(); ++i) {
    const std::span<const float> u = vectors.row(pairs[i].a);
    const std::span<const float> v = vectors.row(pairs[i].b);
    if (architecture.pairing == PairInput::Ordered) {
      std::ranges::copy(v, std::ranges::copy(u, features[i]).out);
    } else if (architecture.pairing == PairInput::Cosine) {
      features[i][0] = kCosineScale * (dot(units.row(pairs[i].a), units.row(pairs[i].b)) - kCosineMiddle);
    } else {
      std::ranges::transform(u, v, features[i], [](float x, float y) { return std::abs(x - y); });
      for (size_t pool = 0; pool < architecture.pools(); ++pool) {
        features[i][size + pool] = 3 + std::log(distance(&u[pool * width], &v[pool * width], width));
      }
    }
  }
  return features;
}

Matrix vectors_gradient(const Architecture& architecture, const Matrix& vectors, std::span<const Pair> pairs,
                        const Matrix& features_gradient) {
  Matrix gradient(vectors.rows(), vectors.columns());
  const size_t size = vectors.columns();
  const Matrix units = architecture.pairing == PairInput::Cosine ? unit_rows(vectors) : Matrix();
  for (size_t i = 0; i < pairs.size(); ++i) {
    for (const size_t side : {0, 1}) {
      const uint32_t own = side == 0 ? pairs[i].a : pairs[i].b;
      const uint32_t other = side == 0 ? pairs[i].b : pairs[i].a;
      if (architecture.pairing == PairInput::Ordered) {
        add_scaled(gradient[own], features_gradient[i] + (side * size), 1, size);
      } else if (architecture.pairing == PairInput::Cosine) {
        add_scaled(gradient[own], units[other], kCosineScale * features_gradient[i][0], size);
      } else {
        add_symmetric_gradient(architecture, vectors[own], vectors[other], features_gradient[i],
                               gradient[own]);
      }
    }
  }
  // So far that is the gradient of the unit vectors.
  for (size_t row = 0; row < units.rows(); ++row) {
    add_scaled(gradient[row], units[row], -dot(gradient.row(row), units.row(row)), size);
    std::ranges::transform(gradient.row(row), gradient[row],
                           [length = length_of(vectors.row(row))](float value) { return value / length; });
  }
  return gradient;
}

}  // namespace dejabug
