#include "app/fixes.h"

#include <array>

#include "base/json.h"
#include "cli/command.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace dejabug {
namespace {

constexpr std::array<std::string_view, 4> kLevelNames = {"none", "likely", "clear", "declared"};

struct FixesOptions {
  std::string range;
  std::string format = "text";
  bool all = false;
};

ExitStatus run(const FixesOptions& options) {
  Project project;
  const std::vector<JudgedCommit> judged = judge_commits(project, options.range, options.all);
  Terminal out;
  for (const auto& [commit, level, reason] : judged) {
    const bool is_fix = level != Verdict::NoFix;
    if (options.format == "jsonl") {
      write_output(to_text({{"commit", commit.id},
                            {"subject", commit.subject()},
                            {"fix", is_fix},
                            {"level", kLevelNames[level]},
                            {"reason", reason}}) +
                   "\n");
    } else {
      out.line(describe(commit), Terminal::Bold);
      out.say(is_fix ? fmt::format("  {} fix: ", kLevelNames[level]) : "  no fix: ", Terminal::Cyan)
          .line(reason);
    }
  }
  if (judged.empty() && options.format == "text") out.line("No commit was recognised as a fix.");
  write_output(out.text());
  return kRan;
}

}  // namespace

void add_fixes(Command& parent) {
  auto options = std::make_shared<FixesOptions>();
  parent
      .add("fixes", "List the commits that count as bug fixes, and say why",
           "  dejabug fixes\n"
           "  dejabug fixes v1.0..main\n"
           "  dejabug fixes 8705dd39")
      .text("range", options->range, "A..B, or one commit to explain; by default, all that HEAD reaches")
      .flag("--all", options->all, "Also list the commits that are no fix")
      .choice("--format", options->format, {"text", "jsonl"}, "Form of the output")
      .runs(options, run);
}

}  // namespace dejabug
