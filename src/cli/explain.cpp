#include "app/explain.h"

#include "app/work_tree.h"
#include "cli/command.h"
#include "report/explanation.h"

namespace dejabug {
namespace {

struct ExplainOptions {
  std::string place;
  std::string revision;
  bool staged = false;
  std::string format = "text";
  size_t limit = 5;
};

ExitStatus run(const ExplainOptions& options) {
  if (options.staged && !options.revision.empty()) throw Error("--staged cannot go with --in");
  Project project;
  const bool is_bare = project.repository.work_tree().empty();
  const std::string revision = options.revision.empty() && is_bare ? "HEAD" : options.revision;
  const Subject subject = options.staged || !revision.empty() ? find_subject(project.repository, revision, {})
                                                              : find_work_tree(project, {});
  const Explanation explanation = explain(project, subject, options.place);
  if (options.format == "json") {
    write_output(to_text(to_json(explanation), 2) + "\n");
  } else {
    Terminal out;
    show_explanation(out, explanation, options.limit);
    write_output(out.text());
  }
  return kRan;
}

}  // namespace

void add_explain(Command& parent) {
  auto options = std::make_shared<ExplainOptions>();
  parent
      .add("explain", "Say why a line gets a warning or none, and list the past fixes to its function",
           "  dejabug explain src/Orders.java:40\n"
           "  dejabug explain src/Orders.java:page --in HEAD")
      .text("place", options->place, "FILE:LINE or FILE:FUNCTION, in the work tree")
      .required()
      .text("--in", options->revision, "Instead, in the check of this commit or range")
      .not_empty()
      .flag("--staged", options->staged, "Instead, in the check of the staged change")
      .count("--limit", options->limit, 1, "How many candidates the text shows")
      .choice("--format", options->format, {"text", "json"}, "Form of the output")
      .runs(options, run);
}

}  // namespace dejabug
