#include "history/szz.h"

#include "app/check.h"
#include "app/replay.h"
#include "base/json.h"
#include "cli/command.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace dejabug {
namespace {

struct SzzOptions {
  std::vector<std::string> fixes;
  std::string format = "text";
};

// A fix, then the commit that induced its bug if one was found.
using Link = std::vector<CommitInfo>;

std::vector<Link> find_links(Project& project, const SzzOptions& options) {
  std::vector<std::string> named;
  named.reserve(options.fixes.size());
  for (const std::string& fix : options.fixes) named.push_back(project.repository.resolve(fix));
  const std::unique_ptr<Index> index = project.open_index(named.empty() ? project.head() : named);
  Szz szz(index->for_blame());
  std::vector<Link> links;
  for (const uint32_t fix : named.empty() ? commits_in_order(*index) : index->tips()) {
    if (named.empty() && !index->verdict(fix).is_fix()) continue;
    Link& link = links.emplace_back(Link{{.id = index->history().id(fix)}});
    if (const uint32_t inducing = szz.inducing_commit(fix); inducing != kNone)
      link.push_back({.id = index->history().id(inducing)});
  }
  return links;
}

std::string as_text(const Repository& repository, std::vector<Link>& links) {
  std::vector<CommitInfo*> commits;
  for (Link& link : links) {
    for (CommitInfo& commit : link) commits.push_back(&commit);
  }
  repository.describe(commits);
  Terminal out;
  for (const Link& link : links) {
    out.line(describe(link.front()), Terminal::Bold);
    out.line(link.size() > 1 ? "  induced by " + describe(link.back()) : "  no inducing commit found");
  }
  if (links.empty()) out.line("No commit was recognised as a fix.");
  return out.text();
}

ExitStatus run(const SzzOptions& options) {
  Project project;
  std::vector<Link> links;
  with_repair(project.repository, [&] { links = find_links(project, options); });
  if (options.format == "text") {
    write_output(as_text(project.repository, links));
    return kRan;
  }
  for (const Link& link : links) {
    write_output(to_text({{"fix", link.front().id},
                          {"inducing", link.size() > 1 ? Json::array({link.back().id}) : Json::array()}}) +
                 "\n");
  }
  return kRan;
}

}  // namespace

void add_szz(Command& parent) {
  auto options = std::make_shared<SzzOptions>();
  parent
      .add("szz", "Link each fix to the commit that induced its bug",
           "  dejabug szz\n"
           "  dejabug szz --format jsonl HEAD")
      .texts("fix", options->fixes, "Commits to treat as fixes; by default, all recognised ones")
      .choice("--format", options->format, {"text", "jsonl"}, "Form of the output")
      .runs(options, run);
}

}  // namespace dejabug
