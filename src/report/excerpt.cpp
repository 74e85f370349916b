#include "report/excerpt.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"

namespace dejabug {
namespace {

std::vector<uint32_t> hashes_of(const std::vector<std::string_view>& lines, Blanks blanks) {
  std::vector<uint32_t> hashes;
  hashes.reserve(lines.size());
  for (const std::string_view line : lines) {
    std::string text(line);
    if (blanks == Blanks::Ignore) std::erase_if(text, [](char byte) { return byte == ' ' || byte == '\t'; });
    hashes.push_back(fold(hash_bytes(text)));
  }
  return hashes;
}

}  // namespace

Excerpt diff_excerpt(Code before, Code after, uint32_t context, Blanks blanks) {
  const std::vector<std::string_view> old_lines = split_lines(before.text);
  const std::vector<std::string_view> new_lines = split_lines(after.text);
  Excerpt excerpt;
  uint32_t old_at = 0;
  uint32_t new_at = 0;
  const auto keep_until = [&](size_t end) {
    for (; old_at < end; ++old_at, ++new_at) {
      excerpt.push_back(
          {ExcerptLine::Same, before.first_line + old_at, after.first_line + new_at, new_lines[new_at]});
    }
  };
  for (const Hunk& hunk : diff(hashes_of(old_lines, blanks), hashes_of(new_lines, blanks))) {
    if (!excerpt.empty()) keep_until(std::min<size_t>(size_t{old_at} + context, hunk.removed.begin));
    if (const uint32_t distance = hunk.removed.begin - old_at; distance > context) {
      if (!excerpt.empty()) excerpt.push_back({ExcerptLine::Gap});
      old_at += distance - context;
      new_at += distance - context;
    }
    keep_until(hunk.removed.begin);
    for (; old_at < hunk.removed.end; ++old_at)
      excerpt.push_back({ExcerptLine::Removed, before.first_line + old_at, 0, old_lines[old_at]});
    for (; new_at < hunk.added.end; ++new_at)
      excerpt.push_back({ExcerptLine::Added, 0, after.first_line + new_at, new_lines[new_at]});
  }
  if (!excerpt.empty()) keep_until(std::min<size_t>(size_t{old_at} + context, old_lines.size()));
  return excerpt;
}

Excerpt whole_excerpt(Code code) {
  Excerpt excerpt;
  for (const std::string_view line : split_lines(code.text)) {
    excerpt.push_back({ExcerptLine::Same, code.first_line, code.first_line, line});
    ++code.first_line;
  }
  return excerpt;
}

Excerpt place_excerpt(const Place& place, uint32_t context) {
  Excerpt excerpt;
  uint32_t number = place.function.start_line;
  for (const std::string_view line : split_lines(place.function->text)) {
    const bool inside = number >= place.start_line && number <= place.end_line;
    if (number + context >= place.start_line && number <= place.end_line + context) {
      excerpt.push_back({inside ? ExcerptLine::Focus : ExcerptLine::Same, number, number, line});
    }
    ++number;
  }
  return excerpt;
}

Excerpt tidy(Excerpt excerpt, size_t lines) {
  if (excerpt.size() > lines + 1) {
    excerpt.resize(lines);
    if (excerpt.back().mark != ExcerptLine::Gap) excerpt.push_back({ExcerptLine::Gap});
  }
  size_t indent = std::string_view::npos;
  for (const ExcerptLine& line : excerpt) indent = std::min(indent, line.text.find_first_not_of(" \t"));
  for (ExcerptLine& line : excerpt) line.text.remove_prefix(std::min(indent, line.text.size()));
  return excerpt;
}

}  // namespace dejabug
