
#include "app/clones.h"

#include "base/progress.h"
#include "base/text.h"
#include "cli/command.h"
#include "report/clones_output.h"
#include "report/html.h"
#include "report/review_text.h"

namespace dejabug {
namespace {

struct ClonesOptions : CloneOptions {
  std::string format = "text";
  std::string fail_on = "none";
  size_t limit = 10;
  bool write_baseline = false;
};

std::string formatted(const ClonesOptions& options, const CloneJob& job, const Corpus& corpus,
                      const Clones& clones) {
  if (options.format == "json") return to_text(to_json(corpus, clones), 2) + "\n";
  if (options.format == "text") {
    Terminal out;
    show_clones(out, corpus, clones, options.limit);
    return out.text();
  }
  const bool is_html = options.format == "html";
  const size_t with_code = options.format == "markdown" ? options.limit : 0;
  // Code hosts want paths from the repository's root.
  const auto shown_path = [&](const std::string& path) {
    return is_html || options.format == "lines" ? path : job.surroundings().path_in_repository(path);
  };
  const Page page{
      options.semantic ? "clones --semantic" : "clones", tally(corpus, clones),
      diagnostics_of(corpus, clones, with_code, shown_path, is_html ? Audience::Browser : Audience::Program),
      corpus.skipped};
  return is_html ? to_html(page, origin_of(job.surroundings().repository.get(), std::nullopt), corpus, clones)
                 : format_page(page, options.format);
}

ExitStatus run(const ClonesOptions& options) {
  const CloneJob job(options);
  const Corpus corpus = job.read();
  Clones clones = job.find(corpus);
  if (options.write_baseline) {
    job.accept(corpus, clones);
    notice(fmt::format("wrote {} to {}", counted(clones.groups.size(), "group"), kBaselineFile));
    return kRan;
  }
  job.keep_new(corpus, clones);
  job.set_tests_aside(clones);
  if (options.format == "bigcloneeval") {
    const auto write_pair = [&](const Fragment& a, const Fragment& b) {
      write_output(to_bigcloneeval(corpus, a, b));
    };
    if (options.all && !options.semantic && options.since.empty()) {
      job.search(corpus).for_each_pair(write_pair);
    } else {
      for (const CloneGroup& group : clones.groups) group.for_each_pair(write_pair);
    }
    notice_skipped(corpus.skipped);
  } else {
    write_output(formatted(options, job, corpus, clones));
  }
  return options.fail_on != "none" && !clones.groups.empty() ? kFound : kRan;
}

}  // namespace

void add_clones(Command& parent) {
  auto options = std::make_shared<ClonesOptions>();
  std::vector<std::string> formats = {"text", "json", "bigcloneeval", "html"};
  formats.insert(formats.end(), kPageFormats.begin(), kPageFormats.end());
  parent
      .add("clones", "List duplicated functions and blocks, most worth merging first",
           "  dejabug clones\n"
           "  dejabug clones src lib --min-similarity 0.9 --limit 30\n"
           "  dejabug clones --since origin/main --fail-on warning\n"
           "  dejabug clones --format html > clones.html")
      .texts("path", options->paths, "Files and folders to search; by default the current folder")
      .choice("--format", options->format, formats, "Form of the output")
      .flag("--tests", options->tests, "Include the groups in tests and examples, after the others")
      .flag("--all", options->all, "Include those, and what is hidden as noise or accepted in the baseline")
      .number("--min-similarity", options->min_similarity, 0.5, 1,
              "The least similarity of two clones, from 0.5 to 1; 0.7 unless configured")
      .count("--min-tokens", options->min_tokens, 10,
             "The smallest function to consider; 50 unless configured")
      .count("--limit", options->limit, 1, "How many groups the text shows")
      .text("--since", options->since,
            "Report only duplication that came after the merge base with this commit")
      .not_empty()
      .choice("--fail-on", options->fail_on, {"none", "warning"},
              "With warning, exit with 1 if any group is reported")
      .flag("--write-baseline", options->write_baseline,
            "Accept today's groups, so that later runs report only new ones")
      .flag("--semantic", options->semantic,
            "Instead, list functions that seem to do the same job in other words (T4)")
      .text("--model", options->model, "A model from dejabug train, for --semantic")
      .flag("--no-index", options->no_index, "Neither read nor write the repository's index")
      .runs(options, run);
}

}  // namespace dejabug
