#include <algorithm>

#include "app/commits.h"
#include "base/progress.h"
#include "base/self.h"
#include "base/text.h"
#include "cli/review_output.h"
#include "cli/store_options.h"
#include "hook/install.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

struct HookOptions {
  bool pre_push = false;
};

ExitStatus install(const HookOptions& options) {
  Project project;
  const std::vector<HookHome> homes =
      install_hooks(project.repository, options.pre_push ? PushHook::Add : PushHook::AsItIs);
  project.open_sound_index();
  Terminal out;
  for (const HookHome& home : homes)
    out.line(fmt::format("{} {}.",
                         home.form == HookHome::Configured ? "dejabug is already in" : "Added dejabug to",
                         home.file.string()));
  out.line("The index is ready.");
  if (const auto inactive =
          std::ranges::find_if(homes, [](const HookHome& home) { return !home.activation.empty(); });
      inactive != homes.end())
    out.line(fmt::format("Git will run it once you have run: {}", inactive->activation));
  write_output(out.text());
  return kRan;
}

ExitStatus uninstall(const HookOptions& /*options*/) {
  write_output(uninstall_hooks(Repository()) ? "Removed dejabug from the hooks.\n"
                                             : "The hook was not installed.\n");
  return kRan;
}

ExitStatus check_quietly(Project& project, const std::function<Review(const ReviewOptions&)>& judge) {
  const ReviewOutput output{.fail_on = project.settings.hook_fail_on, .quiet = true};
  ReviewOptions options = output.review_options(project);
  options.others = StoreOptions().open(project.repository);
  Review review = judge(options);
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

ExitStatus run_hook(const HookOptions& options) {
  // `pre-commit run --from-ref` is a gate in CI: it waits for the index, and an error fails it.
  if (const std::string from = environment_or("PRE_COMMIT_FROM_REF"); !from.empty() && !options.pre_push) {
    Project project;
    const Subject range =
        find_subject(project.repository, from + ".." + environment_or("PRE_COMMIT_TO_REF"), {});
    return check_quietly(project, [&](const ReviewOptions& review) { return check(project, range, review); });
  }
  const std::string_view subject = options.pre_push ? "push" : "commit";
  try {
    Project project;
    project.in_hook = true;
    return check_quietly(project, [&](const ReviewOptions& review) {
      return options.pre_push ? check_push(project, read_file("-"), review) : check_commit(project, review);
    });
  } catch (const Busy&) {
    notice(fmt::format(
        "the index is missing or far behind, so this {} was not checked; {}", subject,
        run_self_in_background({"index"}) ? "catching up in the background" : "run dejabug index"));
  } catch (const std::exception& error) {
    notice(fmt::format("this {} was not checked: {}", subject, error.what()));
  }
  return kRan;
}

}  // namespace

void add_hook(Command& parent) {
  const auto options = std::make_shared<HookOptions>();
  Command hook = parent.add("hook", "Check every commit before it is made", "  dejabug hook install");
  hook.add("install", "Add dejabug to the hooks for commits and merges, and build the index", "")
      .flag("--pre-push", options->pre_push,
            "Also check the commits being pushed, which covers cherry-picks and rebases")
      .runs(options, install);
  hook.add("uninstall", "Take it out again", "").runs(options, uninstall);
  hook.add("run", "What the hook runs: a check that is quiet, never waits for an index and survives errors",
           "")
      .flag("--pre-push", options->pre_push, "Check the refs that git lists on standard input")
      .runs(options, run_hook);
}

}  // namespace dejabug
