#include "kernel/kernel.h"

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

struct KernelOptions {
  std::string file;
};

template <class T>
void read_optional(const Json& question, const char* name, T& setting) {
  if (question.contains(name) && !question[name].is_null()) setting = question[name].get<T>();
}

Json answer(const Json& question) {
  KernelSettings settings{.kind = kernel_named(question.at("kernel").get<std::string>())};
  read_optional(question, "lambda", settings.lambda);
  read_optional(question, "mu", settings.mu);
  read_optional(question, "include_leaves", settings.include_leaves);
  read_optional(question, "terminal_factor", settings.terminal_factor);
  read_optional(question, "max_subseq", settings.max_subseq);
  const auto tree = [&](const char* name) {
    return in_context(name, [&] { return parse_sexpr(question.at(name).get<std::string>()); });
  };
  const KernelValue result = compare_trees(tree("a"), tree("b"), settings);
  return {{"value", result.value}, {"normalized", result.normalized}};
}

ExitStatus run(const KernelOptions& options) {
  write_output(map_json_lines(read_text(options.file), options.file, answer));
  return kRan;
}

}  // namespace

void add_kernel(Command& parent) {
  auto options = std::make_shared<KernelOptions>();
  parent
      .add("kernel", "Compute tree kernels of pairs of s-expressions",
           R"x(  echo '{"a": "(s (x))", "b": "(s (y))", "kernel": "ptk"}' | dejabug kernel -)x")
      .text("file", options->file, "One JSON object a line; - for standard input")
      .required()
      .runs(options, run);
}

}  // namespace dejabug
