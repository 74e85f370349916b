#include "base/progress.h"
#include "base/text.h"
#include "cli/review_output.h"
#include "cli/store_options.h"
#include "git/hook_script.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

struct HookOptions {};

ExitStatus install(const HookOptions& /*options*/) {
  Project project;
  const std::filesystem::path hook = install_hook();
  project.open_sound_index();
  write_output(printable(fmt::format("Installed {}, and the index is ready.", hook.string())) + "\n");
  return kRan;
}

ExitStatus uninstall(const HookOptions& /*options*/) {
  write_output(uninstall_hook() ? "Removed dejabug from the pre-commit hook.\n"
                                : "The hook was not installed.\n");
  return kRan;
}

ExitStatus check_commit() {
  Project project;
  project.in_hook = true;
  try {
    const Subject subject = find_subject(project.repository, "", {});
    Report report = check(project, subject,
                          {.settings = project.settings, .others = StoreOptions().open(project.repository)});
    std::erase_if(report.skipped, [](const Skipped& skipped) { return skipped.reason == kGenerated; });
    return ReviewOutput{.fail_on = project.settings.hook_fail_on, .quiet = true}.print(
        project, std::move(report), "check");
  } catch (const Busy&) {
    notice(
        "the index is missing or far behind, so this commit was not checked; catching up in the background");
    index_in_background();
    return kRan;
  }
}

ExitStatus run_hook(const HookOptions& /*options*/) {
  try {
    return check_commit();
  } catch (const std::exception& error) {
    notice(fmt::format("this commit was not checked: {}", error.what()));
    return kRan;
  }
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
