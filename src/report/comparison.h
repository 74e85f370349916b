#pragma once

#include "base/json.h"
#include "tbcnn/model.h"

namespace dejabug {

enum class Classifier : uint8_t {
  Exact,    // The exact measure names the type. Below MT3, pass 1 decides whether the pair are clones.
  Network,  // The model's passes alone.
};

// The verdict on two functions, with the measures behind it. Thread-safe.
Json compare(const PlacedFunction& a, const PlacedFunction& b, const Model& model, Classifier classifier);

}  // namespace dejabug
