#include "cli/command.h"
#include "mcp/server.h"

namespace dejabug {
namespace {

struct McpOptions {};

ExitStatus run(const McpOptions& /*options*/) {
  serve_agent();
  return kRan;
}

}  // namespace

void add_mcp(Command& parent) {
  parent
      .add("mcp", "Serve a coding agent, by the Model Context Protocol on standard input and output",
           "  dejabug -C ~/project mcp")
      .runs(std::make_shared<McpOptions>(), run);
}

}  // namespace dejabug
