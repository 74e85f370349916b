#include "app/similar.h"

#include "cli/command.h"
#include "report/review_json.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace dejabug {
namespace {

struct SimilarOptions : SimilarQuery {
  std::string format = "text";
  size_t limit = 10;
};

ExitStatus run(const SimilarOptions& options) {
  std::vector<Relative> relatives = find_relatives(options);
  relatives.resize(std::min(relatives.size(), options.limit));
  Terminal out;
  Json list = Json::array();
  out.line(relatives.empty() ? "No other function resembles it." : "score  type   similarity",
           Terminal::Bold);
  for (const auto& [place, score, likeness, commit] : relatives) {
    const PlacedFunction& function = place.function;
    out.say(fmt::format("{:<7.2f}{:<7}{:<6.2f}{}:{}  ", score, name_of(likeness.type), likeness.similarity,
                        place.path, function.start_line));
    out.say(function->name, Terminal::Cyan).line(commit ? "  " + describe(*commit) : "", Terminal::Dim);
    Json& json =
        list.emplace_back(lines_json(place.path, function->name, function.start_line, function.end_line()));
    json.update({{"score", rounded(score)},
                 {"type", name_of(likeness.type)},
                 {"similarity", rounded(likeness.similarity)}});
    if (commit) json["commit"] = commit->id;
  }
  write_output(options.format == "json" ? to_text({{"functions", list}}, 2) + "\n" : out.text());
  return kRan;
}

}  // namespace

void add_similar(Command& parent) {
  auto options = std::make_shared<SimilarOptions>();
  parent
      .add("similar", "List the functions nearest to one, in the tree or in the past",
           "  dejabug similar src/Basket.java:40\n"
           "  dejabug similar src/Basket.java:total --history")
      .text("function", options->function, "FILE:LINE or FILE:NAME")
      .required()
      .texts("path", options->paths,
             "Where to search; by default the function's repository, or else the current folder")
      .flag("--history", options->history, "Search every version that HEAD's history holds, outside tests")
      .flag("--semantic", options->semantic,
            "Rank by the network, which also finds the same job done in other words")
      .text("--model", options->model, "A model from dejabug train, for --semantic")
      .choice("--kernel", options->kernel, {"stk", "sstk", "ptk"}, "The tree kernel that ranks them")
      .count("--limit", options->limit, 1, "How many to list, up to 100")
      .choice("--format", options->format, {"text", "json"}, "Form of the output")
      .runs(options, run);
}

}  // namespace dejabug
