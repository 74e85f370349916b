#include "cli/review_output.h"

#include <algorithm>

#include "base/progress.h"
#include "base/text.h"
#include "baseline/findings.h"
#include "report/html.h"
#include "report/patch.h"
#include "report/review_json.h"
#include "report/review_text.h"
#include "report/wording.h"

namespace dejabug {
namespace {

std::string formatted(const ReviewOutput& output, Project& project, const Report& report,
                      std::string_view command) {
  if (output.format == "json") return to_text(to_json(report), 2) + "\n";
  if (output.format == "patch") return to_patch(report, project.repository);
  if (output.format == "text") {
    Terminal out;
    show_findings(out, report);
    if (!output.quiet) out.line(tally(report));
    return out.text();
  }
  const Page page{std::string(command), tally(report), diagnostics_of(report, project.sources),
                  report.skipped, report.notices};
  return output.format == "html" ? to_html(page) : format_page(page, output.format);
}

}  // namespace

void ReviewOutput::add_to(Command& command) {
  std::vector<std::string> formats = {"text", "json", "patch", "html"};
  formats.insert(formats.end(), kPageFormats.begin(), kPageFormats.end());
  command.texts("--history", histories, "Also learn from what this ref reaches")
      .choice("--format", format, formats, "Form of the output")
      .choice("--fail-on", fail_on, kFailLevels, "Exit with 1 on a finding of this kind or a graver one")
      .flag("--write-baseline", write_baseline,
            "Accept the warnings, so that later runs report only new ones")
      .flag("-q,--quiet", quiet, "Leave out the closing line of the text report");
}

ExitStatus ReviewOutput::print(Project& project, const Subject& subject, Report report,
                               std::string_view command) const {
  Baseline baseline(project.repository);
  drop_accepted(baseline, Snapshot(project.sources, subject.base, subject.files), report);
  for (const std::string& remark : report.notices) notice(remark);
  if (write_baseline) {
    const size_t added = accept_warnings(baseline, report);
    baseline.save(project.repository);
    notice(fmt::format("added {} to {}", counted(added, "warning"), kBaselineFile));
    return kRan;
  }
  const bool fails = std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return fail_on == "note" || (fail_on == "warning" && finding.is_warning()) ||
           fail_on == finding.kind_name();
  });
  if (fail_on != "none" && !fails && !report.blindness.empty())
    throw Error("this gate cannot do its job, since {}", report.blindness);
  write_output(formatted(*this, project, report, command));
  return fails ? kFound : kRan;
}

}  // namespace dejabug
