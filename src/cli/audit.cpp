#include "app/work_tree.h"
#include "cli/review_output.h"
#include "cli/store_options.h"

namespace dejabug {
namespace {

struct AuditOptions {
  std::vector<std::string> arguments;
  bool worktree = false;
  ReviewOutput output;
  StoreOptions store;
};

ExitStatus run(const AuditOptions& options) {
  Project project;
  std::vector<std::string> paths = options.arguments;
  std::string revision = "HEAD";
  if (!options.worktree && !paths.empty() &&
      (project.repository.find_commit(paths.front()) ||
       (!std::filesystem::exists(paths.front()) && !project.repository.read("HEAD:" + paths.front(), 0)))) {
    revision = paths.front();
    if (std::filesystem::exists(revision) && revision != "HEAD")
      throw Error("'{0}' is both a revision and a path; write ./{0} or refs/heads/{0}", revision);
    paths.erase(paths.begin());
  }
  Subject subject = options.worktree ? find_work_tree(project, options.output.histories)
                                     : find_tree(project.repository, revision, options.output.histories);
  narrow(subject, project.repository, paths);
  ReviewOptions review = options.output.review_options(project);
  review.others = options.store.open(project.repository);
  return options.output.print(project, audit(project, subject, review), "audit");
}

}  // namespace

void add_audit(Command& parent) {
  auto options = std::make_shared<AuditOptions>();
  Command command = parent.add("audit", "Find code that was fixed in one place and lives on in another",
                               "  dejabug audit\n"
                               "  dejabug audit --worktree src/net\n"
                               "  dejabug audit --format patch > fixes.patch");
  command
      .texts("revision-and-paths", options->arguments,
             "The commit whose tree is searched, by default HEAD; then files and folders to keep to")
      .flag("--worktree", options->worktree, "Search the files on disk instead, with their ignore comments");
  options->output.add_to(command);
  options->store.add_to(command);
  command.runs(options, run);
}

}  // namespace dejabug
