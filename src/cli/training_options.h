#pragma once

#include <string>

#include "cli/command.h"
#include "training/trainer.h"

namespace dejabug {

// The options that `train` and `eval network` share.
struct TrainingArguments {
  std::string preset;
  size_t epochs = 0;
  size_t patience = TrainingOptions().patience;
  size_t seed = 1;

  void add_to(Command& command) {
    command
        .choice("--preset", preset, {"paper", "compact", "semantic"},
                "The network: the paper's Table 3, a smaller one that does better, or one to search with")
        .count("--epochs", epochs, 1, "The most epochs for each pass")
        .count("--patience", patience, 1, "Stop after this many epochs without a better validation loss")
        .count("--seed", seed, 0, "Decides the initial weights, the order and the split");
  }

  TrainingOptions options(Preset usual) const {
    const Preset named = preset == "paper"     ? Preset::Paper
                         : preset == "compact" ? Preset::Compact
                                               : Preset::Semantic;
    return {.preset = preset.empty() ? usual : named, .epochs = epochs, .patience = patience, .seed = seed};
  }
};

}  // namespace dejabug
