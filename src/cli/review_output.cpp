#include "cli/review_output.h"

#include <algorithm>

#include "base/limits.h"
#include "base/progress.h"
#include "base/text.h"
#include "report/html.h"
#include "report/patch.h"
#include "report/review_json.h"
#include "report/review_text.h"
#include "report/wording.h"
#include "review/baseline.h"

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
  const Page page{fmt::format("dejabug {}", command), tally(report), diagnostics_of(report, project.sources),
                  report.skipped};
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

ExitStatus ReviewOutput::print(Project& project, Report report, std::string_view command) const {
  Baseline baseline(project.repository);
  report.ignored += baseline.drop_accepted(report, [&](const std::string& path) {
    return project.repository
        .read(fmt::format("{}:{}", report.commit.value_or(":0"), path), limits::kFileBytes)
        .has_value();
  });
  if (write_baseline) {
    baseline.add(report);
    baseline.save(project.repository);
    notice(fmt::format("added {} to {}",
                       counted(std::ranges::count_if(report.findings, &Finding::is_warning), "warning"),
                       kBaselineFile));
    return kRan;
  }
  write_output(formatted(*this, project, report, command));
  const auto fails = [&](const Finding& finding) {
    return fail_on == "note" || (fail_on == "warning" && finding.is_warning()) ||
           fail_on == finding.kind_name();
  };
  return std::ranges::any_of(report.findings, fails) ? kFound : kRan;
}

}  // namespace dejabug
