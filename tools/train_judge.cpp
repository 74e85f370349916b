// Trains the judge on rows from mine-judge and on labels, and prints it. Standard error gets the figures of a
// validation in which each repository is scored by a model that never saw it.

#include <fmt/format.h>

#include "base/error.h"
#include "base/progress.h"
#include "judge_trainer.h"

namespace dejabug {
namespace {

// Of the mined commits. They all write product code, so of all that change a function it is about a tenth.
constexpr double kLeadShare = 0.11;

void train(std::vector<std::string> arguments) {
  const bool by_group = std::erase(arguments, "--groups") > 0;
  if (arguments.size() <= JudgeTrainer::kFolds)
    throw Error("usage: train-judge [--groups] LABELS ROWS... > judge.txt, with at least {} files of rows",
                JudgeTrainer::kFolds);
  const JudgeData data = JudgeData::read(arguments.front(), std::span(arguments).subspan(1));
  notice(fmt::format("{} candidates of {} commits; {} labelled, {} of them true; {} labels lost",
                     data.samples.size(), data.checked_commits,
                     std::ranges::count_if(data.samples, &Sample::is_labelled),
                     std::ranges::count_if(data.samples, &Sample::is_true), data.lost_labels));
  JudgeTrainer trainer(data, std::nullopt);
  const Assessment& held_out = trainer.validate();
  notice(describe_ranking(data, held_out));
  std::ranges::for_each(describe_calibration(data, held_out), notice);
  Judge judge = trainer.fit();
  judge.lead_threshold = threshold_for(data, held_out, kLeadShare);
  fmt::print("{}", judge.serialize());
  for (size_t group = 0; by_group && group < Clue::kGroupNames.size(); ++group)
    notice(fmt::format("without {}: {}", Clue::kGroupNames.at(group),
                       describe_ranking(data, JudgeTrainer(data, group).validate())));
}

}  // namespace
}  // namespace dejabug

int main(int argc, char** argv) {
  try {
    dejabug::train({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    dejabug::notice(error.what());
    return 2;
  }
}
