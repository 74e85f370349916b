#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "base/json.h"

namespace dejabug {

// Gets a tool's name and arguments, and the token under which the client wants to hear of progress, or null.
using ToolCaller =
    std::function<Json(const std::string& name, const Json& arguments, const Json& progress_token)>;

// The answer to one line from the client. Nothing for a notification or a response.
std::optional<Json> answer_agent(std::string_view line, const ToolCaller& call);

}  // namespace dejabug
