#include "mcp/server.h"

#include <iostream>
#include <mutex>

#include "base/progress.h"
#include "base/text.h"
#include "mcp/messages.h"
#include "mcp/tools.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

void send_to_agent(const Json& message) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  write_output(to_text(message) + "\n");
  flush_output();
}

}  // namespace

void serve_agent() {
  Toolbox toolbox;
  Json token;
  size_t steps = 0;
  // A first index can take minutes, and a client waits longer while it hears of progress.
  listen_to_progress([&](const std::string& activity, size_t done, size_t total) {
    if (token.is_null()) return;
    send_to_agent({{"jsonrpc", "2.0"},
                   {"method", "notifications/progress"},
                   {"params",
                    {{"progressToken", token},
                     {"progress", ++steps},
                     {"message", fmt::format("{}: {} of {}", activity, done, total)}}}});
  });
  const auto call = [&](const std::string& name, const Json& arguments, const Json& progress_token) {
    token = progress_token;
    return toolbox.call(name, arguments);
  };
  for (std::string line; std::getline(std::cin, line);) {
    if (trim(line).empty()) continue;
    if (const std::optional<Json> answer = answer_agent(line, call)) send_to_agent(*answer);
  }
}

}  // namespace dejabug
