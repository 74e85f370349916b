#include "syntax/ignore_comment.h"

#include <algorithm>

#include "base/pattern.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr std::string_view kMark = "dejabug:ignore";

bool covers(std::string_view line, std::string_view kind) {
  static const Pattern comment(
      R"((?://|/\*|#|^\s*\*).*dejabug:ignore\b((?:[ ,]+(?:known-bug|missed-copy|resembles-bug|risk|clone)\b)*))");
  std::string kinds;
  return RE2::PartialMatch(std::string(line), comment, &kinds) &&
         (kinds.empty() || kinds.find(kind) != std::string::npos);
}

}  // namespace

IgnoreComments::IgnoreComments(std::string_view text) {
  if (text.find(kMark) != std::string_view::npos) lines_ = split_lines(text);
}

bool IgnoreComments::cover(uint32_t first, uint32_t last, std::string_view kind) const {
  if (last > lines_.size()) return false;
  while (first > 1 && trim(lines_[first - 2]).find_first_of("/*#@[") == 0) --first;
  return std::any_of(lines_.begin() + first - 1, lines_.begin() + last,
                     [&](std::string_view line) { return covers(line, kind); });
}

}  // namespace dejabug
