#include "base/progress.h"
#include "base/text.h"
#include "cli/command.h"
#include "report/terminal.h"
#include "syntax/source_file.h"

namespace dejabug {
namespace {

struct TreeOptions {
  std::vector<std::string> files;
};

ExitStatus run(const TreeOptions& options) {
  for (const std::string& path : options.files) {
    const Extraction extraction = SourceFile::from_path(path).extract();
    for (const PlacedFunction& function : extraction.functions) {
      write_output(printable(
          fmt::format("; {} {}:{}-{}", function->name, path, function.start_line, function.end_line())));
      write_output("\n" + to_sexpr(*function) + "\n");
    }
    for (const Problem& problem : extraction.problems)
      notice(fmt::format("skipped {}: {}", path, problem.describe()));
  }
  return kRan;
}

}  // namespace

void add_tree(Command& parent) {
  auto options = std::make_shared<TreeOptions>();
  parent.add("tree", "Print each function of a file as an s-expression", "  dejabug tree src/Basket.java")
      .texts("file", options->files, "Source files")
      .required()
      .runs(options, run);
}

}  // namespace dejabug
