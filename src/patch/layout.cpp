#include "patch/layout.h"

#include <algorithm>

#include "base/pattern.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr int kTabColumns = 8;

int columns_of(std::string_view line) {
  int columns = 0;
  for (const char byte : line.substr(0, line.find_first_not_of(" \t")))
    columns += byte == '\t' ? kTabColumns - (columns % kTabColumns) : 1;
  return columns;
}

std::string_view last_line(std::string_view gap) {
  return gap.substr(gap.rfind('\n') + 1);
}

// How far a block's body is indented.
int step_of(const Function& function) {
  const int outer = indentation_at(function, 0);
  for (const Statement& statement : function.statements) {
    const int step = statement.tokens.empty() ? 0 : indentation_at(function, statement.tokens.begin) - outer;
    if (step > 0) return step;
  }
  return 4;
}

}  // namespace

std::string_view gap_before(const Function& function, uint32_t token) {
  const size_t begin = token == 0 ? 0 : function.tokens[token - 1].bytes.end;
  const size_t end =
      token == function.tokens.size() ? function.text.size() : function.tokens[token].bytes.begin;
  return std::string_view(function.text).substr(begin, end - begin);
}

bool has_remark(std::string_view gap) {
  return gap.find_first_not_of(" \t\n\r\f\\") != std::string_view::npos;
}

bool has_directive(const Function& function, std::string_view gap) {
  static const Pattern directive(R"(\n[ \t]*#)");
  return function.language->lexis.directives && directive.found_in(gap);
}

bool has_conditional(const Function& function, std::string_view gap) {
  static const Pattern conditional(R"(\n[ \t]*#[ \t]*(?:if|el|endif))");
  return function.language->lexis.directives && conditional.found_in(gap);
}

std::string remarks_of(const Function& function) {
  std::string remarks;
  for (uint32_t token = 0; token <= function.tokens.size(); ++token)
    std::ranges::copy_if(gap_before(function, token), std::back_inserter(remarks),
                         [](char byte) { return has_remark({&byte, 1}); });
  return remarks;
}

int indentation_at(const Function& function, uint32_t token) {
  const std::string_view text = function.text;
  const size_t offset = function.tokens[std::min<size_t>(token, function.tokens.size() - 1)].bytes.begin;
  return columns_of(text.substr(text.rfind('\n', offset) + 1));
}

Layout::Layout(const Function& source, const Function& target)
    : target_(target),
      source_step_(step_of(source)),
      target_step_(step_of(target)),
      uses_tabs_(target.text.find("\n\t") != std::string::npos && target_step_ == kTabColumns) {}

void Layout::anchor(int in_source, int in_target) {
  source_anchor_ = in_source;
  target_anchor_ = in_target;
}

std::string Layout::indent(int columns) const {
  columns = std::max(columns, 0);
  const int tabs = uses_tabs_ ? columns / kTabColumns : 0;
  return std::string(tabs, '\t').append(columns - (tabs * kTabColumns), ' ');
}

std::string Layout::from_source(std::string_view gap) const {
  static const Pattern blank_line(R"(\n[ \t]*\n)");
  static const Pattern continued(R"(^[ \t]*\\\n)");
  if (!breaks_line(gap)) return gap.empty() ? "" : " ";
  const int distance = columns_of(last_line(gap)) - source_anchor_;
  return (continued.found_in(gap)    ? " \\\n"
          : blank_line.found_in(gap) ? "\n\n"
                                     : "\n") +
         indent(target_anchor_ + (distance / source_step_ * target_step_) + (distance % source_step_));
}

std::string Layout::shifted(std::string_view gap, int source_columns) const {
  if (source_columns == 0 || !breaks_line(gap)) return std::string(gap);
  std::string text(gap.substr(0, gap.find('\n')));
  for (size_t at = text.size(); at < gap.size();) {
    const std::string_view line = gap.substr(at + 1, std::min(gap.find('\n', at + 1), gap.size()) - at - 1);
    at += line.size() + 1;
    const bool stays =
        at < gap.size() && (trim(line).empty() || has_directive(target_, "\n" + std::string(line)));
    text += '\n';
    if (!stays) text += indent(columns_of(line) + (source_columns * target_step_ / source_step_));
    text += stays ? line : line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
  }
  return text;
}

std::string Layout::with_indentation_of(std::string_view gap, std::string_view source_gap) const {
  const int wanted = columns_of(last_line(from_source(source_gap)));
  return shifted(gap, (wanted - columns_of(last_line(gap))) * source_step_ / target_step_);
}

std::optional<std::string> Layout::changed(std::string_view gap, std::string_view old_gap,
                                           std::string_view new_gap) const {
  if (breaks_line(gap) && breaks_line(old_gap) && breaks_line(new_gap))
    return shifted(gap, columns_of(last_line(new_gap)) - columns_of(last_line(old_gap)));
  if (breaks_line(old_gap) == breaks_line(new_gap) && old_gap.empty() == new_gap.empty())
    return std::string(gap);
  if (!has_remark(gap)) return from_source(new_gap);
  if (!breaks_line(gap)) return std::string(gap);
  return breaks_line(new_gap) ? std::optional(with_indentation_of(gap, new_gap)) : std::nullopt;
}

std::optional<std::string> Layout::filled(std::string_view gap, std::string_view before,
                                          std::string_view code, std::string_view after) const {
  // Beside an #if or #endif, there is no telling on which side the code belongs.
  if (has_conditional(target_, gap)) return std::nullopt;
  const std::string text(code);
  if (!has_remark(gap)) {
    const bool keeps_line = breaks_line(gap) && !breaks_line(before) && !breaks_line(after);
    return (keeps_line ? std::string(gap) : from_source(before)) + text + from_source(after);
  }
  if (!breaks_line(gap))
    return breaks_line(before) ? std::nullopt : std::optional(from_source(before) + text + std::string(gap));
  if (!breaks_line(after))
    return (breaks_line(before) ? with_indentation_of(gap, before) : std::string(gap)) + text +
           from_source(after);
  if (!breaks_line(before)) return from_source(before) + text + with_indentation_of(gap, after);
  // A remark at the end of a line is about that line, and one on a line of its own is about the next.
  const std::string_view trailing = gap.substr(0, gap.find('\n'));
  if (trailing.find("/*") != std::string_view::npos && trailing.find("*/") == std::string_view::npos)
    return std::nullopt;
  return std::string(trailing) + from_source(before) + text +
         with_indentation_of(gap.substr(trailing.size()), after);
}

std::optional<std::string> Layout::joined(std::string_view before, std::string_view after,
                                          std::string_view new_gap) const {
  if (!has_remark(before) && !has_remark(after)) return from_source(new_gap);
  if (!breaks_line(before) && !has_remark(before)) return std::string(after);
  if (!breaks_line(after) && !has_remark(after)) return std::string(before);
  // A #pragma would come to stand before other code.
  if (has_directive(target_, before) || !breaks_line(before) || !breaks_line(after)) return std::nullopt;
  const bool has_trailing = has_remark(after.substr(0, after.find('\n')));
  return has_trailing ? std::string(before).append(after.substr(after.find_first_not_of(" \t")))
                      : std::string(before.substr(0, before.rfind('\n'))).append(after);
}

}  // namespace dejabug
