#include "base/json.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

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
                        const std::function<void(size_t)>& start,
                        const std::function<void(size_t, const Json&)>& visit) {
  std::vector<std::pair<size_t, std::string_view>> lines;
  size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (!trim(line).empty()) lines.emplace_back(number, line);
  }
  start(lines.size());
  std::vector<std::string> errors(lines.size());
  tbb::parallel_for(size_t{0}, lines.size(), [&](size_t i) {
    try {
      visit(i, parse_json(lines[i].second));
    } catch (const Json::exception& error) {
      errors[i] = without_code(error);
    } catch (const Error& error) {
      errors[i] = error.what();
    }
  });
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!errors[i].empty()) throw Error("{}:{}: {}", source, lines[i].first, errors[i]);
  }
}

std::string map_json_lines(std::string_view text, std::string_view source,
                           const std::function<Json(const Json&)>& answer) {
  std::vector<std::string> answers;
  for_each_json_line(
      text, source, [&](size_t count) { answers.resize(count); },
      [&](size_t i, const Json& line) { answers[i] = to_text(answer(line)) + "\n"; });
  return fmt::format("{}", fmt::join(answers, ""));
}

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace dejabug
