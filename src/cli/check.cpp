#include "app/work_tree.h"
#include "base/progress.h"
#include "base/text.h"
#include "cli/review_output.h"
#include "cli/store_options.h"
#include "papers/knn.h"

namespace dejabug {
namespace {

struct CheckOptions {
  std::vector<std::string> arguments;
  bool worktree = false;
  ReviewOutput output;
  StoreOptions store;
  bool risk = false;
  std::string classifier = "fixes";
  size_t k = 1;
  std::string kernel = "stk";
};

ExitStatus run(const CheckOptions& options) {
  if (!options.worktree && options.arguments.size() > 1)
    throw Error("name one commit or range; paths go with --worktree");
  const std::string revision = options.worktree || options.arguments.empty() ? "" : options.arguments.front();
  if (options.output.fail_on != "none" && revision.starts_with(".."))
    throw Error("the range {} has no base; is a variable unset?", revision);
  Project project;
  ReviewOptions review = options.output.review_options(project);
  review.kernel = kernel_named(options.kernel);
  review.others = options.store.open(project.repository);
  review.risk_notes |= options.risk;
  Subject subject = options.worktree ? find_work_tree(project, options.output.histories)
                                     : find_subject(project.repository, revision, options.output.histories);
  if (!subject.commit && !subject.sides.empty())
    notice(
        "in a merge, this checks only what neither side has; dejabug hook run also checks the commits that "
        "it brings");
  if (options.worktree) narrow(subject, project.repository, options.arguments);
  const auto is_asked_for = [&](const FileChange& file) { return is_under(file.path, subject.paths); };
  if (options.worktree && std::ranges::none_of(subject.files, is_asked_for))
    subject.emptiness = "nothing there differs from HEAD, so nothing was checked";
  return options.output.print(project,
                              options.classifier == "knn" ? check_by_knn(options.k, project, subject, review)
                                                          : check(project, subject, review),
                              "check");
}

}  // namespace

void add_check(Command& parent) {
  auto options = std::make_shared<CheckOptions>();
  Command command = parent.add("check", "Check the staged change, a commit or a branch against past fixes",
                               "  dejabug check                          the staged change\n"
                               "  dejabug check --worktree               also what is not staged\n"
                               "  dejabug check HEAD                     a commit\n"
                               "  dejabug check main..HEAD --fail-on warning\n"
                               "  dejabug check --format patch | git apply");
  command
      .texts("revision-or-paths", options->arguments,
             "A commit, or A..B for B since its merge base with A; with --worktree, files and folders")
      .not_empty()
      .flag("--worktree", options->worktree,
            "Check all that differs from HEAD on disk, untracked files included");
  options->output.add_to(command);
  options->store.add_to(command);
  command.flag("--risk", options->risk, "Also note the changed functions that are most likely to need a fix")
      .choice("--classifier", options->classifier, {"fixes", "knn"},
              "knn is the tree-kernel paper's classifier, which flags most changes")
      .count("--k", options->k, 1, "How many neighbours knn considers")
      .choice("--kernel", options->kernel, {"stk", "sstk", "ptk"}, "The tree kernel that ranks past changes")
      .runs(options, run);
}

}  // namespace dejabug
