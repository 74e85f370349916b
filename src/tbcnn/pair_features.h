#pragma once

#include <span>

#include "tbcnn/network.h"

namespace dejabug {

size_t feature_count(const Architecture& architecture);

// The classifier's input for each pair; see PairInput.
Matrix pair_features(const Architecture& architecture, const Matrix& vectors, std::span<const Pair> pairs);
Matrix vectors_gradient(const Architecture& architecture, const Matrix& vectors, std::span<const Pair> pairs,
                        const Matrix& features_gradient);

// Scales each row to length 1.
Matrix unit_rows(const Matrix& vectors);

}  // namespace dejabug
