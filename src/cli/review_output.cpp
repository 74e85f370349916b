#include "cli/review_output.h"

#include <algorithm>

#include "report/patch.h"
#include "report/review_json.h"
#include "report/review_text.h"
#include "report/wording.h"

namespace dejabug {

void ReviewOutput::add_to(Command& command) {
  command.texts("--history", histories, "Also learn from what this ref reaches")
      .choice("--format", format, {"text", "json", "patch"}, "Form of the output")
      .choice("--fail-on", fail_on, {"none", "known-bug", "warning", "note"},
              "Exit with 1 on a finding of this kind or a graver one")
      .flag("-q,--quiet", quiet, "Leave out the closing line of the text report");
}

ExitStatus ReviewOutput::print(Project& project, const Report& report) const {
  if (format == "json") {
    write_output(to_text(to_json(report), 2) + "\n");
  } else if (format == "patch") {
    write_output(to_patch(report, project.repository));
  } else {
    Terminal out;
    show_findings(out, report);
    if (!quiet) out.line(tally(report));
    write_output(out.text());
  }
  const auto fails = [&](const Finding& finding) {
    return fail_on == "note" || (fail_on == "warning" && finding.is_warning()) ||
           fail_on == finding.kind_name();
  };
  return std::ranges::any_of(report.findings, fails) ? kFound : kRan;
}

}  // namespace dejabug
