// Tree-based convolution and pooling (TBCNN paper, section 3.2).
//
// A window is a node and its children. The node is weighted by the top matrix, and each child by a blend of
// the left and right ones that follows its position: the continuous binary tree. So a layer is one product
// of [node | blended left | blended right] with the three matrices stacked.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tbcnn/architecture.h"
#include "tbcnn/batch.h"
#include "tbcnn/layers.h"

namespace dejabug {

class Encoder {
 public:
  // A forward pass, with what the backward pass needs of it.
  struct Trace {
    Batch batch;
    std::vector<Matrix> inputs;   // Of each layer.
    std::vector<Matrix> outputs;  // The embeddings, then of each layer.
    std::vector<uint32_t> winners;
    Matrix pooled;
    Matrix vectors;  // One row for each tree.
  };

  explicit Encoder(const Architecture& architecture);

  // Thread-safe.
  Trace forward(std::span<const NodeTree* const> trees) const;
  void backward(const Trace& trace, Matrix vectors_gradient);

  std::vector<Parameter*> parameters();
  Parameter& types() { return types_; }

 private:
  void pool(Trace& trace) const;
  Matrix unpool(const Trace& trace, const Matrix& pooled_gradient) const;
  Matrix backward_through_winners(const Trace& trace, const Matrix& pooled_gradient);
  Matrix backward_through_layer(const Trace& trace, size_t layer, const Matrix& output_gradient);
  size_t pool_offset(size_t entry) const;

  Architecture architecture_;
  Parameter types_;
  Parameter names_;
  std::vector<Dense> convolutions_;
  // Maxima all lie near 1. Taking off their mean lets the projection learn from how they differ.
  Parameter centre_;
  std::optional<Dense> projection_;
};

}  // namespace dejabug
