#include "report/file_edit.h"

#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "report/excerpt.h"

namespace dejabug {
namespace {

std::string with_line_ends(std::string_view text, const Suggestion& suggestion) {
  return absl::StrReplaceAll({text.data(), text.size()}, {{"\n", std::string(suggestion.line_end)}});
}

}  // namespace

std::vector<LineEdit> line_edits(const Place& place, Sources& sources) {
  if (!place.suggestion) return {};
  // The function may share its first and last lines with other code.
  const auto file = sources.file(place.object, *place.function->language);
  const std::string_view text = file->text;
  const size_t begin = place.function.offset;
  const size_t end = begin + place.function->text.size();
  const size_t line_begin = begin - place.suggestion->column;
  const std::string_view rest = text.substr(end, text.find('\n', end) - end);
  const std::string after =
      fmt::format("{}{}{}", text.substr(line_begin, begin - line_begin), place.suggestion->text, rest);
  const uint32_t first = place.function.start_line - 1;
  std::vector<LineEdit> edits;
  uint32_t next_line = first;
  bool in_edit = false;
  for (const ExcerptLine& line :
       diff_excerpt({text.substr(line_begin, end - line_begin + rest.size()), first}, {after, first},
                    UINT16_MAX, Blanks::Compare)) {
    const bool differs = line.mark != ExcerptLine::Same;
    if (differs && !in_edit) edits.push_back({place.path, {next_line, next_line}, ""});
    in_edit = differs;
    if (line.mark != ExcerptLine::Added) ++next_line;
    if (differs) edits.back().lines.end = next_line;
    if (line.mark != ExcerptLine::Added) continue;
    if (!is_utf8(line.text)) return {};
    edits.back().text += with_line_ends(std::string(line.text) + "\n", *place.suggestion);
  }
  return edits;
}

Json suggestion_json(const Place& place) {
  if (!place.suggestion || !is_utf8(place.suggestion->text)) return Json::object();
  const std::string& old_text = place.function->text;
  const size_t last_line = old_text.rfind('\n') + 1;
  const size_t column = place.suggestion->column;
  return {{"suggestion", with_line_ends(place.suggestion->text, *place.suggestion)},
          {"suggestion_range",
           {{"start_line", place.function.start_line},
            {"start_column", column + 1},
            {"end_line", place.function.start_line + std::ranges::count(old_text, '\n')},
            {"end_column", old_text.size() - last_line + (last_line == 0 ? column : 0)}}}};
}

}  // namespace dejabug
