#pragma once

#include <memory>
#include <string>

#include "app/live_project.h"
#include "base/json.h"

namespace dejabug {

// As `tools/list` gives them.
Json list_tools();
bool is_tool(const std::string& name);

// Runs the tools on the repository around the working directory. Their paths are from its root, to which it
// moves the process.
class Toolbox {
 public:
  // The result of `tools/call`, also where the tool fails.
  Json call(const std::string& name, const Json& arguments);

 private:
  std::unique_ptr<LiveProject> project_;
};

}  // namespace dejabug
