#include "cli/training_options.h"
#include "papers/eval_defects.h"
#include "papers/eval_network.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

struct EvalOptions {
  std::string functions;
  std::string pairs;
  std::vector<std::string> repositories;
  std::string labels;
  std::string names = "all";
  std::string split = "paper";
  size_t queries = Sampling().queries;
  TrainingArguments training;

  Sampling sampling() const {
    return {queries, training.seed,
            names == "all"    ? Labels::Spelled
            : names == "none" ? Labels::TypesOnly
                              : Labels::WithoutLocals};
  }
};

ExitStatus print(const std::string& tables) {
  write_output(tables);
  return kRan;
}

Command& add_benchmark(Command& command, EvalOptions& options) {
  return command.text("functions", options.functions, "The benchmark's functions, as JSON lines")
      .required()
      .text("pairs", options.pairs, "Its judged pairs, as CSV")
      .required();
}

Command& add_sampling(Command& command, EvalOptions& options) {
  return command.count("--queries", options.queries, 1, "How many queries to draw for each row")
      .count("--seed", options.training.seed, 0, "Decides which")
      .choice("--names", options.names, {"all", "not-locals", "none"},
              "Which names and literals the trees keep; the paper keeps all");
}

}  // namespace

void add_eval(Command& parent) {
  auto options = std::make_shared<EvalOptions>();
  Command eval = parent.add("eval", "Repeat the two papers' experiments", "");

  Command clones = eval.add("clones", "Tree kernels, RQ1 and RQ3: retrieving clones",
                            "  dejabug eval clones functions.jsonl.gz pairs.csv.gz");
  add_sampling(add_benchmark(clones, *options), *options)
      .runs(
          options, +[](const EvalOptions& o) {
            return print(evaluate_clone_retrieval(Benchmark(o.functions, o.pairs), o.sampling()));
          });

  Command same_edit = eval.add("same-edit", "Tree kernels, RQ2: clones within a project",
                               "  dejabug eval same-edit commons-io commons-net");
  add_sampling(same_edit.texts("repository", options->repositories, "Repositories").required(), *options)
      .runs(
          options,
          +[](const EvalOptions& o) { return print(evaluate_same_edit(o.repositories, o.sampling())); });

  Command defects = eval.add("defects", "Tree kernels, RQ4 and RQ5: classifying changes",
                             "  dejabug eval defects commons-io commons-net");
  defects.texts("repository", options->repositories, "Repositories").required();
  defects.text("--labels", options->labels,
               "The Technical Debt Dataset's SZZ table, in place of dejabug's own SZZ");
  add_sampling(defects, *options)
      .runs(
          options, +[](const EvalOptions& o) {
            return print(evaluate_defects(o.repositories, o.labels, o.sampling()));
          });

  Command network = eval.add("network", "TBCNN, Tables 4, 5 and 7",
                             "  dejabug eval network functions.jsonl.gz pairs.csv.gz --split leak-free");
  options->training.add_to(add_benchmark(network, *options));
  network
      .choice("--split", options->split, {"paper", "leak-free"},
              "How pairs are divided between training and test")
      .runs(
          options, +[](const EvalOptions& o) {
            return print(evaluate_network(Benchmark(o.functions, o.pairs),
                                          o.split == "paper" ? Split::Paper : Split::LeakFree,
                                          o.training.options(Preset::Compact)));
          });
}

}  // namespace dejabug
