#include "report/patch.h"

#include <algorithm>
#include <map>

#include "base/progress.h"
#include "base/text.h"
#include "report/excerpt.h"
#include "report/wording.h"

namespace dejabug {
namespace {

constexpr uint32_t kContextLines = 3;

// As git writes a path in a patch.
std::string quoted(std::string_view prefix, const std::string& path) {
  std::string text(prefix);
  for (const char byte : path) {
    const auto code = static_cast<unsigned char>(byte);
    text += code < ' ' || code >= 0x7f || byte == '"' || byte == '\\' ? fmt::format("\\{:03o}", code)
                                                                      : std::string(1, byte);
  }
  return text.find_first_of("\\ ") == std::string::npos ? text : '"' + text + '"';
}

// Of two suggestions for one function, the first is kept.
std::string with_suggestions(std::string text, std::vector<const Place*> places, size_t& left_out) {
  std::ranges::stable_sort(places, std::greater(), [](const Place* place) { return place->function.offset; });
  size_t untouched_to = text.size();
  for (const Place* place : places) {
    if (place->function.offset + place->function->text.size() > untouched_to) {
      ++left_out;
      continue;
    }
    text.replace(place->function.offset, place->function->text.size(), place->suggestion->text);
    untouched_to = place->function.offset;
  }
  return text;
}

std::string hunk_text(std::span<const ExcerptLine> hunk, const std::string& bytes,
                      const std::vector<std::string_view>& stored, size_t new_lines) {
  const auto first = [&](uint32_t ExcerptLine::* side) {
    const auto found = std::ranges::find_if(hunk, side);
    return fmt::format("{},{}", found == hunk.end() ? 0 : *found.*side, std::ranges::count_if(hunk, side));
  };
  std::string text =
      fmt::format("@@ -{} +{} @@\n", first(&ExcerptLine::old_number), first(&ExcerptLine::new_number));
  // A file may mix line ends, so an added line follows the lines around it.
  const auto old_line = std::ranges::find_if(hunk, &ExcerptLine::old_number);
  const bool uses_crlf = stored[old_line == hunk.end() ? 0 : old_line->old_number - 1].ends_with('\r');
  for (const ExcerptLine& line : hunk) {
    const bool is_added = line.mark == ExcerptLine::Added;
    const bool unended = !bytes.ends_with('\n') &&
                         (is_added ? line.new_number == new_lines : line.old_number == stored.size());
    text += static_cast<char>(line.mark);
    if (is_added && line.new_number == 1 && bytes.starts_with(kByteOrderMark)) text += kByteOrderMark;
    text += is_added ? line.text : stored[line.old_number - 1];
    text += is_added && !unended && uses_crlf ? "\r\n" : "\n";
    if (unended) text += "\\ No newline at end of file\n";
  }
  return text;
}

}  // namespace

std::string file_patch(const std::string& path, const std::string& bytes, const std::string& after) {
  if (is_utf16(bytes) || has_bare_cr_ends(bytes)) {
    notice(
        fmt::format("the patch leaves out {}, which is in UTF-16 or ends its lines in CR: git apply cannot "
                    "patch it as text",
                    path));
    return "";
  }
  const std::string before = decode_text(bytes);
  // The mark tells a last line without its end from the same line with one.
  const std::string_view mark = before.ends_with('\n') ? "" : "\1";
  const std::string marked_before = before + std::string(mark);
  const std::string marked_after = after + std::string(mark);
  Excerpt lines = diff_excerpt({marked_before, 1}, {marked_after, 1}, kContextLines, Blanks::Compare);
  const size_t new_lines = split_lines(after).size();
  for (ExcerptLine& line : lines) line.text.remove_suffix(line.new_number == new_lines ? mark.size() : 0);

  const std::vector<std::string_view> stored = split_lines(bytes);
  std::string text =
      fmt::format("diff --git {0} {1}\n--- {0}\n+++ {1}\n", quoted("a/", path), quoted("b/", path));
  for (auto begin = lines.begin(); begin != lines.end();) {
    const auto end = std::ranges::find(begin, lines.end(), ExcerptLine::Gap, &ExcerptLine::mark);
    text += hunk_text({begin, end}, bytes, stored, new_lines);
    begin = end == lines.end() ? end : end + 1;
  }
  return text;
}

std::string patch_of(const std::vector<const Place*>& places, Sources& sources, size_t& left_out) {
  std::map<std::string, std::vector<const Place*>> files;
  for (const Place* place : places) files[place->path].push_back(place);
  std::string patch;
  for (const auto& [path, in_file] : files) {
    const std::optional<std::string> bytes = sources.bytes(in_file.front()->object);
    if (!bytes) throw Error("cannot read {} again", path);
    patch += file_patch(path, *bytes, with_suggestions(decode_text(*bytes), in_file, left_out));
  }
  return patch;
}

std::string to_patch(const Report& report, Sources& sources) {
  std::vector<const Place*> places;
  size_t left_out = 0;
  const auto consider = [&](const Place& place) {
    if (place.suggestion) places.push_back(&place);
    left_out += static_cast<size_t>(!place.suggestion);
  };
  for (const std::vector<const Finding*>& group : group_by_place(report.findings)) {
    const auto best = std::ranges::find_if(
        group, [](const Finding* finding) { return finding->place.suggestion.has_value(); });
    if (group.front()->kind == Finding::KnownBug)
      consider((best == group.end() ? group.front() : *best)->place);
    std::ranges::for_each(group.front()->copies, consider);
  }
  std::string patch = patch_of(places, sources, left_out);
  if (left_out > 0)
    notice(fmt::format("the patch leaves out {} that must be made by hand; the text report shows them",
                       counted(left_out, "edit")));
  return patch;
}

}  // namespace dejabug
