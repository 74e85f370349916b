#include "base/json.h"

#include "base/error.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr int kMaxDepth = 200;

std::string_view without_code(const Json::exception& error) {
  const std::string_view message = error.what();
  return message.substr(message.find("] ") + 2, 300);
}

}  // namespace

Json parse_json(std::string_view text) {
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > kMaxDepth) throw Error("JSON nested over {} deep", kMaxDepth);
    return true;
  };
  try {
    return Json::parse(text, limit_depth);
  } catch (const Json::exception& error) {
    throw Error("{}", without_code(error));
  }
}

void for_each_json_line(std::string_view text, std::string_view source,
                        const std::function<void(const Json&)>& visit) {
  size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (trim(line).empty()) continue;
    in_context(fmt::format("{}:{}", source, number), [&] {
      try {
        visit(parse_json(line));
      } catch (const Json::exception& error) {
        throw Error("{}", without_code(error));
      }
    });
  }
}

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace dejabug
