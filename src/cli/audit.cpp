#include "cli/review_output.h"
#include "cli/store_options.h"

namespace dejabug {
namespace {

struct AuditOptions {
  std::string revision = "HEAD";
  ReviewOutput output;
  StoreOptions store;
};

ExitStatus run(const AuditOptions& options) {
  Project project;
  const Subject subject = find_tree(project.repository, options.revision, options.output.histories);
  ReviewOptions review = options.output.review_options(project);
  review.others = options.store.open(project.repository);
  return options.output.print(project, audit(project, subject, review), "audit");
}

}  // namespace

void add_audit(Command& parent) {
  auto options = std::make_shared<AuditOptions>();
  Command command = parent.add("audit", "Find code that was fixed in one place and lives on in another",
                               "  dejabug audit\n"
                               "  dejabug audit --format patch > fixes.patch");
  command.text("revision", options->revision, "The commit whose tree is searched");
  options->output.add_to(command);
  options->store.add_to(command);
  command.runs(options, run);
}

}  // namespace dejabug
