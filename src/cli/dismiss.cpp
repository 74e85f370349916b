#include <set>

#include "app/shown.h"
#include "cli/command.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

struct FindingOptions {
  std::string id;
  std::string reason;
};

ExitStatus run_dismiss(const FindingOptions& options) {
  Project project;
  const Shown shown = find_shown(project, options.id);
  const bool is_new = dismiss(project.repository, shown, options.reason);
  write_output(
      Terminal()
          .line(is_new ? fmt::format("Dismissed {}. Commit {} to share that.", shown.title, kBaselineFile)
                       : fmt::format("{} has {} already.", kBaselineFile, shown.title))
          .text());
  return kRan;
}

ExitStatus run_apply(const FindingOptions& options) {
  Project project;
  const Shown shown = find_shown(project, options.id);
  apply(project.repository, shown);
  Terminal out;
  std::set<std::string> paths;
  for (const Shown::Edit& edit : shown.edits) {
    if (paths.insert(edit.path).second) out.line(fmt::format("Edited {}. Nothing was staged.", edit.path));
  }
  if (!shown.why_no_edit.empty())
    out.line("Some copies must be edited by hand, such as " + shown.why_no_edit, Terminal::Yellow);
  write_output(out.text());
  return kRan;
}

}  // namespace

void add_dismiss(Command& parent) {
  const auto options = std::make_shared<FindingOptions>();
  constexpr const char* kIdHelp = "The digits that a report gives after the finding's kind";
  parent
      .add("dismiss", "Accept one finding in the baseline, with a reason",
           "  dejabug dismiss 3f9a01c2 --reason 'The caller pads the list'")
      .text("id", options->id, kIdHelp)
      .required()
      .text("--reason", options->reason, "Why it does not apply; it stands beside the entry")
      .required()
      .runs(options, run_dismiss);
  parent.add("apply", "Make a finding's suggested edit in the work tree", "  dejabug apply 3f9a01c2")
      .text("id", options->id, kIdHelp)
      .required()
      .runs(options, run_apply);
}

}  // namespace dejabug
