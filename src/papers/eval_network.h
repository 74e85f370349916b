#pragma once

#include <string>

#include "papers/benchmark_data.h"
#include "training/trainer.h"

namespace dejabug {

enum class Split : uint8_t {
  Paper,     // Pairs at random, 30% to train, as in its Table 2.
  LeakFree,  // No function or T2 clone on both sides, no repeated pair, and no exemplar in a false pair.
};

// Trains the three passes and returns the TBCNN paper's Tables 4, 5 and 7.
std::string evaluate_network(const Benchmark& benchmark, Split split, const TrainingOptions& options);

}  // namespace dejabug
