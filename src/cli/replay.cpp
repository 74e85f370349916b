#include "app/check.h"
#include "cli/command.h"
#include "report/html.h"
#include "report/review_json.h"
#include "report/review_text.h"

namespace dejabug {
namespace {

struct ReplayOptions {
  std::string format = "text";
  size_t catches = 5;
};

ExitStatus run(const ReplayOptions& options) {
  Project project;
  const ReviewOptions review{.settings = project.settings};
  const std::unique_ptr<Index> index = project.open_sound_index();
  if (options.format == "jsonl") {
    replay(project.sources, *index, review,
           [](const Replayed& replayed) { write_output(to_text(to_json(replayed.report)) + "\n"); });
    return kRan;
  }
  const ReplaySummary summary = summarize_replay(project.sources, *index, review);
  Terminal out;
  show_replay(out, summary, options.catches);
  write_output(options.format == "html"
                   ? to_html(summary, project.sources,
                             origin_of(&project.repository, project.repository.find_commit("HEAD")))
                   : out.text());
  return kRan;
}

}  // namespace

void add_replay(Command& parent) {
  auto options = std::make_shared<ReplayOptions>();
  parent
      .add("replay", "Show what check would have said of every past commit",
           "  dejabug replay\n"
           "  dejabug replay --format jsonl > verdicts.jsonl")
      .choice("--format", options->format, {"text", "jsonl", "html"}, "Form of the output")
      .count("--catches", options->catches, 0, "How many of the best catches the text shows")
      .runs(options, run);
}

}  // namespace dejabug
