#pragma once

#include <cmath>
#include <string>

#include "tbcnn/network.h"

namespace dejabug {

// All that training one pass has reached at the end of an epoch.
struct Checkpoint {
  Network network;
  uint64_t job = 0;  // Hash of the data and options; a checkpoint resumes only the same job.
  Network best = network;
  double best_loss = HUGE_VAL;
  size_t best_epoch = 0;
  size_t epoch = 0;
  size_t steps = 0;

  void save(const std::string& path);
  // Throws Error if the file is damaged or from another job.
  void load(const std::string& path);
};

}  // namespace dejabug
