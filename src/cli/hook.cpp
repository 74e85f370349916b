#include "base/progress.h"
#include "base/self.h"
#include "base/text.h"
#include "cli/review_output.h"
#include "cli/store_options.h"
#include "hook/install.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

struct HookOptions {};

ExitStatus install(const HookOptions& /*options*/) {
  Project project;
  const HookHome home = install_hook(project.repository);
  project.open_sound_index();
  Terminal out;
  out.line(fmt::format("{} {}, and the index is ready.",
                       home.form == HookHome::Configured ? "dejabug is already in" : "Added dejabug to",
                       home.file.string()));
  if (!home.activation.empty())
    out.line(fmt::format("Git will run it once you have run: {}", home.activation));
  write_output(out.text());
  return kRan;
}

ExitStatus uninstall(const HookOptions& /*options*/) {
  write_output(uninstall_hook(Repository()) ? "Removed dejabug from the pre-commit hook.\n"
                                            : "The hook was not installed.\n");
  return kRan;
}

ExitStatus check_quietly(Project& project, const std::string& revision) {
  const Subject subject = find_subject(project.repository, revision, {});
  const ReviewOutput output{.fail_on = project.settings.hook_fail_on, .quiet = true};
  ReviewOptions options = output.review_options(project);
  options.others = StoreOptions().open(project.repository);
  Review review = check(project, subject, options);
  Report& report = review.report;
  std::erase_if(report.skipped, [](const Skipped& skipped) { return skipped.reason == kGenerated; });
  if (project.in_hook) {
    report.notices.clear();
    // Only a team that lets the hook block needs to hear this at every commit.
    if (!report.blindness.empty() && project.settings.hook_fail_on != "none")
      notice("this commit was hardly checked, since " + report.blindness);
    report.blindness.clear();
  }
  return output.print(project, std::move(review), "check");
}

ExitStatus run_hook(const HookOptions& /*options*/) {
  // `pre-commit run --from-ref` is a gate in CI: it waits for the index, and an error fails it.
  if (const std::string from = environment_or("PRE_COMMIT_FROM_REF"); !from.empty()) {
    Project project;
    return check_quietly(project, from + ".." + environment_or("PRE_COMMIT_TO_REF"));
  }
  try {
    Project project;
    project.in_hook = true;
    return check_quietly(project, "");
  } catch (const Busy&) {
    notice(fmt::format(
        "the index is missing or far behind, so this commit was not checked; {}",
        run_self_in_background({"index"}) ? "catching up in the background" : "run dejabug index"));
  } catch (const std::exception& error) {
    notice(fmt::format("this commit was not checked: {}", error.what()));
  }
  return kRan;
}

}  // namespace

void add_hook(Command& parent) {
  const auto options = std::make_shared<HookOptions>();
  Command hook = parent.add("hook", "Check every commit before it is made", "  dejabug hook install");
  hook.add("install", "Add dejabug to the pre-commit hook, and build the index", "").runs(options, install);
  hook.add("uninstall", "Take it out again", "").runs(options, uninstall);
  hook.add("run", "What the hook runs: a check that is quiet, never waits for an index and survives errors",
           "")
      .runs(options, run_hook);
}

}  // namespace dejabug
