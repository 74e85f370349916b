#include "baseline/clones.h"

#include "base/progress.h"
#include "base/text.h"
#include "cli/command.h"
#include "clones/semantic.h"
#include "report/clones_output.h"
#include "report/html.h"
#include "report/review_text.h"

namespace dejabug {
namespace {

// Below this, nearly every function has a clone.
constexpr size_t kMinTokensWithNoise = 25;

struct ClonesOptions {
  std::vector<std::string> paths = {"."};
  std::string format = "text";
  std::string fail_on = "none";
  std::string since;
  std::string model;
  double min_similarity = 0;
  size_t min_tokens = 0;
  size_t limit = 10;
  bool semantic = false;
  bool all = false;
  bool no_index = false;
  bool write_baseline = false;
};

// The search that the options and the repository's settings describe.
class Job {
 public:
  explicit Job(const ClonesOptions& options)
      : options_(options),
        surroundings_(options.paths),
        model_(options.semantic ? Model::load(options.model) : nullptr) {}

  Corpus read(const std::string& revision) const {
    const auto usual = static_cast<size_t>(surroundings_.settings.min_tokens);
    const size_t min_tokens = options_.all ? std::min(usual, kMinTokensWithNoise) : usual;
    return read_corpus(options_.paths, surroundings_,
                       {options_.min_tokens > 0 ? options_.min_tokens : min_tokens, options_.all,
                        !options_.no_index, model_ ? embedder_of(*model_) : Embedder(), revision});
  }

  CloneSearch search(const Corpus& corpus) const {
    return {corpus,
            options_.min_similarity > 0 ? options_.min_similarity : surroundings_.settings.min_similarity,
            noises()};
  }

  Clones find(const Corpus& corpus) const {
    return model_ ? semantic_clones(corpus, *model_, noises()) : search(corpus).groups();
  }

  ShownPath path_in_repository() const {
    return [this](const std::string& path) { return surroundings_.path_in_repository(path); };
  }

  void write_baseline(const Corpus& corpus, Clones& clones) const {
    Baseline baseline(surroundings_.required_repository());
    // A search with other thresholds cannot tell that a group is gone.
    const bool is_usual =
        options_.min_similarity == 0 && options_.min_tokens == 0 && !options_.all && options_.model.empty();
    accept_groups(baseline, findings(corpus, clones), is_usual ? StaleGroups::Erase : StaleGroups::Keep);
    baseline.save(surroundings_.required_repository());
    notice(fmt::format("wrote {} to {}", counted(clones.groups.size(), "group"), kBaselineFile));
  }

  void keep_new(const Corpus& corpus, Clones& clones) const {
    if (surroundings_.repository && !options_.all)
      drop_accepted(Baseline(*surroundings_.repository), findings(corpus, clones));
    if (options_.since.empty()) return;
    const Corpus past = read(surroundings_.required_repository().merge_base(options_.since, "HEAD"));
    Clones past_clones = find(past);
    drop_older(findings(past, past_clones), findings(corpus, clones));
  }

 private:
  CloneFindings findings(const Corpus& corpus, Clones& clones) const {
    return {surroundings_, corpus, clones, options_.semantic ? "semantic-clone" : "clone"};
  }

  Noises noises() const { return options_.all ? Noises::Show : Noises::Hide; }

  const ClonesOptions& options_;
  Surroundings surroundings_;
  std::shared_ptr<const Model> model_;
};

std::string formatted(const ClonesOptions& options, const Job& job, const Corpus& corpus,
                      const Clones& clones) {
  if (options.format == "json") return to_text(to_json(corpus, clones), 2) + "\n";
  if (options.format == "text") {
    Terminal out;
    show_clones(out, corpus, clones, options.limit);
    return out.text();
  }
  const bool is_html = options.format == "html";
  const size_t with_code = is_html ? SIZE_MAX : options.format == "markdown" ? options.limit : 0;
  // Code hosts want paths from the repository's root.
  const ShownPath shown_path =
      is_html || options.format == "lines" ? std::identity() : job.path_in_repository();
  const Page page{options.semantic ? "clones --semantic" : "clones", tally(corpus, clones),
                  diagnostics_of(corpus, clones, with_code, shown_path), corpus.skipped};
  return is_html ? to_html(page, corpus, clones) : format_page(page, options.format);
}

ExitStatus run(const ClonesOptions& options) {
  const Job job(options);
  const Corpus corpus = job.read("");
  Clones clones = job.find(corpus);
  if (options.write_baseline) {
    job.write_baseline(corpus, clones);
    return kRan;
  }
  job.keep_new(corpus, clones);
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
      .flag("--all", options->all, "Include what is hidden as noise or accepted in the baseline")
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
