#pragma once

#include <span>
#include <vector>

#include "risk/model.h"

namespace dejabug {

struct Example {
  Features features;
  float label;
  float weight;
  uint32_t repository;
  uint32_t commit;
};

// Fits the model's trees and bias with XGBoost, on the features before `end`. Repeatable.
RiskModel boost(std::span<const Example> examples, Feature end);

}  // namespace dejabug
