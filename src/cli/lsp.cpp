#include "cli/command.h"
#include "lsp/server.h"

namespace dejabug {
namespace {

struct LspOptions {
  bool stdio = false;
};

ExitStatus run(const LspOptions& /*options*/) {
  serve_editor();
}

}  // namespace

void add_lsp(Command& parent) {
  auto options = std::make_shared<LspOptions>();
  parent.add("lsp", "Serve findings to an editor, by the Language Server Protocol", "  dejabug lsp")
      .flag("--stdio", options->stdio,
            "Accepted for clients that pass it; standard input and output are always used")
      .runs(options, run);
}

}  // namespace dejabug
