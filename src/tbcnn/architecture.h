#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernel/tree.h"

namespace dejabug {

// How two functions' vectors become the classifier's input.
enum class PairInput : uint8_t {
  Ordered,    // Side by side, as in the paper. The verdict depends on their order.
  Symmetric,  // Their differences, and the logarithm of their distance.
  Cosine,     // Only their angle, so that neighbours can be searched for.
};

struct Architecture {
  std::vector<Labels> views = {Labels::TypesOnly};
  size_t embedding = 30;
  size_t layers = 1;
  size_t width = 50;
  bool mean_pooling = false;  // Beside max pooling, which misses small edits.
  size_t projection = 0;      // The size of a linear layer after pooling; 0 for none.
  PairInput pairing = PairInput::Ordered;
  std::vector<size_t> hidden;
  size_t classes = 2;

  bool operator==(const Architecture&) const = default;

  size_t pools() const { return views.size() * (mean_pooling ? 2 : 1); }
  // Means hide a tree's size, so its logarithm follows them.
  size_t pooled_size() const { return (pools() * width) + (mean_pooling ? 1 : 0); }
  size_t vector_size() const { return projection > 0 ? projection : pooled_size(); }
};

// Pass 1 tells clones from other pairs. Pass 2 names one of five types; as the only pass, it has a sixth
// class for no clone.
enum class Pass : uint8_t { Detect, Type, Single };

enum class Preset : uint8_t {
  Paper,     // Its Table 3.
  Compact,   // Sees names and small edits, in either order.
  Semantic,  // As Compact, but pass 1 gives searchable vectors. For training without labels.
};

inline Architecture architecture_of(Preset preset, Pass pass) {
  const size_t classes = pass == Pass::Detect ? 2 : 5 + static_cast<size_t>(pass == Pass::Single);
  if (preset == Preset::Paper) {
    return pass == Pass::Detect
               ? Architecture{.hidden = {100, 150}}
               : Architecture{.layers = 4, .width = 200, .hidden = {400, 400, 300}, .classes = classes};
  }
  if (preset == Preset::Semantic && pass == Pass::Detect) {
    return {.views = {Labels::WithoutLocals},
            .embedding = 32,
            .width = 256,
            .mean_pooling = true,
            .projection = 128,
            .pairing = PairInput::Cosine};
  }
  return {.views = {Labels::TypesOnly, Labels::Spelled},
          .embedding = 16,
          .width = 96,
          .mean_pooling = true,
          .pairing = PairInput::Symmetric,
          .hidden = {96},
          .classes = classes};
}

}  // namespace dejabug
