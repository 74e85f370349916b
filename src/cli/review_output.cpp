#include "cli/review_output.h"

#include <algorithm>

#include "app/shown.h"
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
  if (output.format == "patch") return to_patch(report, project.sources);
  if (output.format == "text") {
    Terminal out;
    show_findings(out, report);
    if (!output.quiet) out.line(tally(report));
    return out.text();
  }
  const Page page{std::string(command), tally(report),
                  diagnostics_of(report, project.sources,
                                 output.format == "html" ? Audience::Browser : Audience::Program),
                  report.skipped, report.notices};
  return output.format == "html" ? to_html(page, origin_of(&project.repository, report.commit))
                                 : format_page(page, output.format);
}

}  // namespace

void ReviewOutput::add_to(Command& command) {
  std::vector<std::string> formats = {"text", "json", "patch", "html"};
  formats.insert(formats.end(), kPageFormats.begin(), kPageFormats.end());
  command.texts("--history", histories, "Also learn from what this ref reaches")
      .choice("--format", format, formats, "Form of the output")
      .choice("--fail-on", fail_on, kFailLevels, "Exit with 1 on a finding of this kind or a graver one")
      .count("--leads", leads, 0, "Show this many leads, however unlikely")
      .flag("--write-baseline", write_baseline,
            "Accept the warnings, so that later runs report only new ones")
      .flag("-q,--quiet", quiet, "Leave out the closing line of the text report");
}

ReviewOptions ReviewOutput::review_options(const Project& project) const {
  return {.settings = project.settings,
          .leads = leads == kAsSet ? std::nullopt : std::optional(leads),
          .risk_notes = fail_on == "note"};
}

ExitStatus ReviewOutput::print(Project& project, Review review, std::string_view command) const {
  for (const std::string& remark : review.report.notices) notice(remark);
  if (write_baseline) {
    notice(
        fmt::format("added {} to {}", counted(review.accept(project.repository), "warning"), kBaselineFile));
    return kRan;
  }
  const bool fails = review.fails(fail_on);
  remember(project.repository, shown_in(review.report, project.sources));
  write_output(formatted(*this, project, review.report, command));
  const auto warning = std::ranges::find_if(review.report.findings, &Finding::is_warning);
  if (fails && warning != review.report.findings.end()) {
    flush_output();
    notice(fmt::format(
        "if a warning does not apply, dismiss it by its id, and commit {}: dejabug dismiss {} --reason TEXT",
        kBaselineFile, id_of(*warning, Rank::Finding)));
  }
  return fails ? kFound : kRan;
}

}  // namespace dejabug
