#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace dejabug {

using Json = nlohmann::ordered_json;

// Throws Error with the place of a syntax error, or if nesting is too deep.
Json parse_json(std::string_view text);

// Calls `visit(position, object)`, in parallel, for each line that is not blank, after `start(count)`.
// Throws the error of the first line that has one, naming `source` and the line.
void for_each_json_line(std::string_view text, std::string_view source,
                        const std::function<void(size_t)>& start,
                        const std::function<void(size_t, const Json&)>& visit);

// One line of output for each line of input.
std::string map_json_lines(std::string_view text, std::string_view source,
                           const std::function<Json(const Json&)>& answer);

// Bytes that are not UTF-8 become U+FFFD. A negative `indent` gives one line.
std::string to_text(const Json& value, int indent = -1);

}  // namespace dejabug
