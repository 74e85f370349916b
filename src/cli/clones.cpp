#include "cli/command.h"
#include "report/clones_output.h"
#include "report/review_text.h"

namespace dejabug {
namespace {

// Below this, nearly every function has a clone.
constexpr size_t kMinTokensWithNoise = 25;

struct ClonesOptions {
  std::vector<std::string> paths = {"."};
  std::string format = "text";
  double min_similarity = 0;
  size_t min_tokens = 0;
  size_t limit = 10;
  bool all = false;
  bool no_index = false;
};

ExitStatus run(const ClonesOptions& options) {
  const Surroundings surroundings(options.paths);
  const Settings& settings = surroundings.settings;
  const auto usual_min_tokens = static_cast<size_t>(settings.min_tokens);
  const size_t min_tokens = options.all ? std::min(usual_min_tokens, kMinTokensWithNoise) : usual_min_tokens;
  const Corpus corpus =
      read_corpus(options.paths, surroundings,
                  {options.min_tokens > 0 ? options.min_tokens : min_tokens, options.all, !options.no_index});
  const CloneSearch search(corpus,
                           options.min_similarity > 0 ? options.min_similarity : settings.min_similarity,
                           options.all ? Noises::Show : Noises::Hide);
  if (options.format == "bigcloneeval") {
    search.for_each_pair(
        [&](const Fragment& a, const Fragment& b) { write_output(to_bigcloneeval(corpus, a, b)); });
    notice_skipped(corpus.skipped);
    return kRan;
  }
  const Clones clones = search.groups();
  if (options.format == "json") {
    write_output(to_text(to_json(corpus, clones), 2) + "\n");
  } else {
    Terminal out;
    show_clones(out, corpus, clones, options.limit);
    write_output(out.text());
  }
  return kRan;
}

}  // namespace

void add_clones(Command& parent) {
  auto options = std::make_shared<ClonesOptions>();
  parent
      .add("clones", "List duplicated functions and blocks, most worth merging first",
           "  dejabug clones\n"
           "  dejabug clones src lib --min-similarity 0.9 --limit 30\n"
           "  dejabug clones --all --format json")
      .texts("path", options->paths, "Files and folders to search; by default the current folder")
      .choice("--format", options->format, {"text", "json", "bigcloneeval"}, "Form of the output")
      .flag("--all", options->all, "Include what is hidden as noise")
      .number("--min-similarity", options->min_similarity, 0.5, 1,
              "The least similarity of two clones, from 0.5 to 1; 0.7 unless configured")
      .count("--min-tokens", options->min_tokens, 10,
             "The smallest function to consider; 50 unless configured")
      .count("--limit", options->limit, 1, "How many groups the text shows")
      .flag("--no-index", options->no_index, "Neither read nor write the repository's index")
      .runs(options, run);
}

}  // namespace dejabug
