#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "training/pair_data.h"

namespace dejabug {

struct TrainingOptions {
  Preset preset = Preset::Compact;
  size_t epochs = 0;    // At most; 0 for the preset's.
  size_t patience = 3;  // Epochs without a better validation loss before it stops.
  uint64_t seed = 1;
  std::string
      checkpoints;  // If not empty, each pass saves its state after every epoch to a file with this prefix.
  bool resume = false;
};

// Trains the passes with Adam, holding out a tenth of the pairs, and keeps each pass's best epoch. Progress
// goes to standard error. On one kind of processor the result depends only on the arguments.
Model train(const PairData& data, const std::vector<Pass>& passes, const TrainingOptions& options);

std::string checkpoint_path(const TrainingOptions& options, Pass pass);

}  // namespace dejabug
