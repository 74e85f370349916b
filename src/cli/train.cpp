#include "base/error.h"
#include "base/files.h"
#include "cli/training_options.h"
#include "training/mined_pairs.h"

namespace dejabug {
namespace {

struct TrainOptions {
  std::vector<std::string> repositories;
  std::string pairs;
  std::string output;
  std::string passes = "both";
  size_t versions = 2000;
  bool resume = false;
  TrainingArguments training;
};

std::vector<Pass> passes_named(const std::string& name) {
  if (name == "both") return {Pass::Detect, Pass::Type};
  if (name == "single") return {Pass::Single};
  return {name == "1" ? Pass::Detect : Pass::Type};
}

ExitStatus run(const TrainOptions& options) {
  if (options.pairs.empty() == options.repositories.empty())
    throw Error("name repositories, or a file with --pairs; see dejabug train --help");
  TrainingOptions training =
      options.training.options(options.pairs.empty() ? Preset::Semantic : Preset::Compact);
  training.checkpoints = options.output;
  training.resume = options.resume;
  const PairData data = options.pairs.empty()
                            ? mine_pairs(options.repositories, options.versions, training.seed)
                            : read_labelled_pairs(options.pairs);
  replace_file(options.output, train(data, passes_named(options.passes), training).serialize());
  return kRan;
}

}  // namespace

void add_train(Command& parent) {
  auto options = std::make_shared<TrainOptions>();
  Command command =
      parent.add("train", "Train the clone network, on labelled pairs or on repositories' histories",
                 "  dejabug train ~/src/one ~/src/two --output ours.safetensors\n"
                 "  dejabug train --pairs pairs.jsonl --preset paper --output paper.safetensors");
  command.texts("repository", options->repositories, "Repositories whose functions' versions serve as clones")
      .text("--pairs", options->pairs,
            R"(A file with {"language": ..., "a": code, "b": code, "label": type or "FALSE"} on each line)")
      .text("-o,--output", options->output, "The model file to write; checkpoints are kept beside it")
      .required()
      .choice("--passes", options->passes, {"both", "1", "2", "single"},
              "Which passes to train; single is one pass with six classes")
      .count("--versions", options->versions, 1, "How many pairs of versions to take from each repository")
      .flag("--resume", options->resume, "Go on from the checkpoints, where they exist");
  options->training.add_to(command);
  command.runs(options, run);
}

}  // namespace dejabug
