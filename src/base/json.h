#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace dejabug {

using Json = nlohmann::ordered_json;

// Throws Error with the place of a syntax error, or if nesting is too deep.
Json parse_json(std::string_view text);

// Calls `visit` for the object on each line that is not blank. Errors name `source` and the line.
void for_each_json_line(std::string_view text, std::string_view source,
                        const std::function<void(const Json&)>& visit);

// Bytes that are not UTF-8 become U+FFFD. A negative `indent` gives one line.
std::string to_text(const Json& value, int indent = -1);

}  // namespace dejabug
