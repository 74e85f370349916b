#include "app/check.h"
#include "base/progress.h"
#include "base/text.h"
#include "cli/command.h"
#include "index/import_effect.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace dejabug {
namespace {

struct IndexOptions {
  std::vector<std::string> fixes;
  std::vector<std::string> issues;
};

void show_effect(const ImportEffect& effect) {
  constexpr size_t kShown = 5;
  notice(fmt::format("the import promoted {} to fixes, and demoted {}", counted(effect.promoted, "commit"),
                     effect.demoted.size()));
  for (const CommitInfo& commit : std::span(effect.demoted).first(std::min(effect.demoted.size(), kShown)))
    notice(fmt::format("no longer a fix, since its issue is no bug: {}", describe(commit)));
}

ExitStatus run(const IndexOptions& options) {
  Project project;
  const FixRules earlier(project.repository, project.settings);
  for (const std::string& file : options.fixes) {
    notice(fmt::format("imported {} from {}", counted(import_fixes(project.repository, file), "fix", "fixes"),
                       file));
  }
  for (const std::string& file : options.issues) {
    notice(
        fmt::format("imported {} from {}", counted(import_issues(project.repository, file), "issue"), file));
  }
  const std::unique_ptr<Index> index = project.open_sound_index({.tidy = true});
  if (!options.fixes.empty() || !options.issues.empty())
    show_effect(effect_since(project.repository, earlier, *index));
  Knowledge knowledge(*index);
  knowledge.move_to({}, index->tips());
  write_output(fmt::format("Indexed {}: {} to {}.\n", counted(knowledge.commits(), "commit"),
                           counted(knowledge.fixes(), "fix", "fixes"),
                           counted(knowledge.fixed_functions(), "function")));
  return kRan;
}

}  // namespace

void add_index(Command& parent) {
  auto options = std::make_shared<IndexOptions>();
  parent
      .add("index", "Build or update the index, and import fixes or issues",
           "  dejabug index\n"
           "  dejabug index --issues jira.csv\n"
           "  git log --format=%H --grep=hotfix | dejabug index --fixes -")
      .texts("--fixes", options->fixes, "A file of commits, one a line, to treat as fixes from now on")
      .texts("--issues", options->issues, "Jira's CSV or JSON export, or the output of gh issue list --json")
      .runs(options, run);
}

}  // namespace dejabug
