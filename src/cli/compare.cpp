#include "base/text.h"
#include "cli/command.h"
#include "clones/locate.h"
#include "clones/measure.h"
#include "kernel/kernel.h"
#include "report/review_json.h"
#include "report/terminal.h"
#include "syntax/extract.h"

namespace dejabug {
namespace {

struct CompareOptions {
  std::string a;
  std::string b;
  std::string pairs;
  std::string format = "text";
};

Json compare(const PlacedFunction& a, const PlacedFunction& b) {
  const Fingerprint first = Fingerprint::of(a);
  const Likeness likeness = Yardstick(first).measure(Fingerprint::of(b));
  Json verdict = {{"clone", likeness.type != CloneType::Weak},
                  {"type", name_of(likeness.type)},
                  {"similarity", rounded(likeness.similarity)},
                  {"by_line", rounded(likeness.by_line)},
                  {"by_token", rounded(likeness.by_token)}};
  const LabelledTree ours = labelled_tree(*a, Labels::WithoutLocals);
  const LabelledTree theirs = labelled_tree(*b, Labels::WithoutLocals);
  for (const KernelKind kind : {KernelKind::Stk, KernelKind::Sstk, KernelKind::Ptk}) {
    verdict["kernels"][std::string(name_of(kind))] =
        rounded(compare_trees(ours, theirs, {.kind = kind}).normalized);
  }
  return verdict;
}

Json compare_snippets(const Json& pair) {
  const std::string name = pair.at("language");
  const Language* language = language_named(name);
  if (language == nullptr) throw Error("unknown language '{}'", name);
  const auto snippet = [&](const char* side) {
    return PlacedFunction{
        in_context(side, [&] { return extract_snippet(*language, decode_text(pair.at(side))); }), 1};
  };
  return compare(snippet("a"), snippet("b"));
}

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
  out.show(tidy(diff_excerpt(a.function, b.function, UINT16_MAX), SIZE_MAX - 1));
  return out.text();
}

ExitStatus run(const CompareOptions& options) {
  if (options.pairs.empty() ? options.b.empty() : !options.a.empty())
    throw Error("name two functions, or a file with --pairs; see dejabug compare --help");
  if (!options.pairs.empty()) {
    write_output(map_json_lines(read_text(options.pairs), options.pairs, compare_snippets));
    return kRan;
  }
  const LocatedFunction a = locate_function(options.a);
  const LocatedFunction b = locate_function(options.b);
  const Json verdict = compare(a.function, b.function);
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
      .choice("--format", options->format, {"text", "json"}, "Form of the output for two functions")
      .runs(options, run);
}

}  // namespace dejabug
