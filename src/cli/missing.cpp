#include "app/missing.h"

#include "app/shown.h"
#include "base/progress.h"
#include "base/text.h"
#include "cli/command.h"
#include "report/html.h"
#include "report/missing_output.h"

namespace dejabug {
namespace {

struct MissingCommandOptions : MissingOptions {
  std::string format = "text";
  std::string fail_on = "none";
  bool all = false;
  bool write_baseline = false;
};

std::string formatted(const MissingCommandOptions& options, const MissingFixes& fixes) {
  if (options.format == "json") return to_text(to_json(fixes), 2) + "\n";
  if (options.format == "commits") return to_commit_list(fixes);
  if (options.format == "patch") return to_patch(fixes);
  if (options.format == "text") {
    Terminal out;
    show_missing(out, fixes, options.all ? Listing::All : Listing::Open);
    return out.text();
  }
  return options.format == "html"
             ? to_html(page_of(fixes, Audience::Browser),
                       origin_of(fixes.examined().repository(),
                                 options.revision.empty() ? std::nullopt
                                                          : std::optional(fixes.examined().history().commit)))
             : format_page(page_of(fixes, Audience::Program), options.format);
}

ExitStatus run(const MissingCommandOptions& options) {
  const MissingFixes fixes(options);
  std::ranges::for_each(fixes.notices(), notice);
  if (options.write_baseline) {
    notice(fmt::format("added {} to {}", counted(fixes.accept(), "fix", "fixes"), kBaselineFile));
    return kRan;
  }
  const bool fails = fixes.fails(options.fail_on);
  if (const Repository* repository = fixes.examined().repository())
    remember(*repository, shown_in(fixes.verdicts()));
  write_output(formatted(options, fixes));
  return fails ? kFound : kRan;
}

}  // namespace

void add_missing(Command& parent) {
  auto options = std::make_shared<MissingCommandOptions>();
  std::vector<std::string> formats = {"text", "json", "commits", "patch", "html"};
  formats.insert(formats.end(), kPageFormats.begin(), kPageFormats.end());
  parent
      .add("missing", "List the upstream fixes that a branch, fork or vendored copy lacks",
           "  dejabug missing main --in release-2\n"
           "  dejabug missing ../lua deps/lua\n"
           "  dejabug missing --fix CVE-2024-31449.patch\n"
           "  git cherry-pick -x -m 1 $(dejabug missing upstream/main --format commits)")
      .texts("upstream-and-paths", options->arguments,
             "Upstream, as a ref or the folder of a clone; then the files and folders to examine, by default "
             "the current one")
      .text("--in", options->revision, "Examine this revision instead of the files on disk")
      .not_empty()
      .texts("--fix", options->fixes,
             "Ask only about this commit, diff or mbox, and look for its bug in other functions too")
      .texts("--osv", options->osv, "Ask only about the fixes that this OSV file, or folder of them, names")
      .flag("--all-commits", options->all_commits, "Also judge the commits that do not count as fixes")
      .flag("--all", options->all, "Also list the fixes that are present, absent or accepted")
      .choice("--format", options->format, formats, "Form of the output")
      .choice(
          "--fail-on", options->fail_on, kMissingFailLevels,
          "Exit with 1 if a security fix is lacked; any fix (missing, or warning); or also if one is unknown")
      .flag("--write-baseline", options->write_baseline,
            "Accept the fixes listed, so that later runs report only new ones")
      .runs(options, run);
}

}  // namespace dejabug
