#include "base/text.h"
#include "cli/command.h"
#include "clones/locate.h"
#include "clones/snippets.h"
#include "report/comparison.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

struct CompareOptions {
  std::string a;
  std::string b;
  std::string pairs;
  std::string format = "text";
  std::string classifier = "exact";
  std::string model;
};

std::string as_text(const Json& verdict, const LocatedFunction& a, const LocatedFunction& b) {
  Terminal out;
  for (const LocatedFunction* side : {&a, &b}) {
    out.say(side == &a ? "- " : "+ ", side == &a ? Terminal::Red : Terminal::Green);
    out.say(fmt::format("{}:{}-{}  ", side->path, side->function.start_line, side->function.end_line()))
        .line(side->function->name, Terminal::Cyan);
  }
  const auto number = [&](const char* pointer) { return verdict[Json::json_pointer(pointer)].get<double>(); };
  out.say(
      fmt::format("{}, {}", verdict["clone"] ? "Clones" : "Not clones", verdict["type"].get<std::string>()),
      Terminal::Bold);
  out.line(fmt::format(": similarity {:.2f} (by line {:.2f}, by token {:.2f})", number("/similarity"),
                       number("/by_line"), number("/by_token")));
  out.line(fmt::format("Tree kernels: STK {:.2f}, SSTK {:.2f}, PTK {:.2f}", number("/kernels/stk"),
                       number("/kernels/sstk"), number("/kernels/ptk")));
  if (verdict.contains("probability"))
    out.line(fmt::format("Network: {:.2f} likely to do the same job", number("/probability")));
  out.show(tidy(diff_excerpt(a.function, b.function, UINT16_MAX), SIZE_MAX - 1));
  return out.text();
}

ExitStatus run(const CompareOptions& options) {
  if (options.pairs.empty() ? options.b.empty() : !options.a.empty())
    throw Error("name two functions, or a file with --pairs; see dejabug compare --help");
  const std::shared_ptr<const Model> model = Model::load(options.model);
  const Classifier classifier = options.classifier == "tbcnn" ? Classifier::Network : Classifier::Exact;
  if (!options.pairs.empty()) {
    const auto answer = [&](const Json& pair) {
      return compare(snippet_in(pair, "a"), snippet_in(pair, "b"), *model, classifier);
    };
    write_output(map_json_lines(read_data(options.pairs), options.pairs, answer));
    return kRan;
  }
  const LocatedFunction a = locate_function(options.a);
  const LocatedFunction b = locate_function(options.b);
  const Json verdict = compare(a.function, b.function, *model, classifier);
  write_output(options.format == "json" ? to_text(verdict, 2) + "\n" : as_text(verdict, a, b));
  return kRan;
}

}  // namespace

void add_compare(Command& parent) {
  auto options = std::make_shared<CompareOptions>();
  parent
      .add("compare", "Name the clone type of two functions, and show how they differ",
           "  dejabug compare src/Basket.java:40 src/Cart.java:total\n"
           "  dejabug compare --pairs pairs.jsonl")
      .text("a", options->a, "FILE:LINE or FILE:NAME")
      .text("b", options->b, "FILE:LINE or FILE:NAME")
      .text("--pairs", options->pairs,
            R"(A file with {"language": ..., "a": code, "b": code} on each line; - for standard input)")
      .choice("--classifier", options->classifier, {"exact", "tbcnn"},
              "tbcnn leaves the verdict and the type to the network's two passes")
      .text("--model", options->model, "A model from dejabug train")
      .choice("--format", options->format, {"text", "json"}, "Form of the output for two functions")
      .runs(options, run);
}

}  // namespace dejabug
