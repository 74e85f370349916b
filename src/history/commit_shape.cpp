#include "history/commit_shape.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "base/limits.h"
#include "base/pattern.h"
#include "base/text.h"
#include "history/commit_message.h"

namespace dejabug {
namespace {

constexpr size_t kLinesUnderHeading = 400;
constexpr size_t kEntryLines = 15;

void add(uint16_t& count, size_t amount) {
  count = static_cast<uint16_t>(std::min<size_t>(count + amount, UINT16_MAX));
}

void count_function(const FunctionChange& change, CommitShape& shape) {
  if (!change.before || !change.after) {
    add(change.after ? shape.added_functions : shape.removed_functions, 1);
    add(change.after ? shape.added_statements : shape.removed_statements,
        (change.after ? change.after : change.before)->statements.size());
  }
  add(shape.edited_functions, change.changes_behaviour() ? 1 : 0);
  for (const Edit& edit : change.edits) {
    add(shape.added_statements, edit.matters() ? edit.added.size() : 0);
    add(shape.removed_statements, edit.matters() ? edit.removed.size() : 0);
  }
}

bool only_rewords(const FunctionChange& change) {
  if (!change.before || !change.after) return false;
  return std::ranges::all_of(change.edits, [&](const Edit& edit) {
    const auto is_same_or_prose = [&](const Token* a, const Token* b) {
      constexpr ptrdiff_t kLeastSpaces = 3;
      return (a->key() == b->key() && a->hash == b->hash) ||
             (a->role == Role::String && b->role == Role::String &&
              std::ranges::count(change.after->spelling(*b), ' ') >= kLeastSpaces);
    };
    return !edit.matters() ||
           std::ranges::equal(essential_tokens(*change.before, edit.removed),
                              essential_tokens(*change.after, edit.added), is_same_or_prose);
  });
}

bool only_renames(const Changeset& changeset) {
  bool renames = false;
  for (const auto* changes : {&changeset.functions, &changeset.definitions}) {
    for (const FunctionChange& change : *changes) {
      if (!change.before || !change.after ||
          std::ranges::any_of(change.edits, [](const Edit& edit) { return edit.kind == EditKind::Code; }))
        return false;
      renames |= change.before->short_name() != change.after->short_name();
    }
  }
  return renames;
}

bool is_change_log(std::string_view path) {
  static const Pattern name(
      R"((?i)(?:^|/)(?:changes|change-?log|news|history|release[-_]?notes)[\w.-]*$|\.(?:bugfix|feature)(?:\.\w+)?$)");
  return name.found_in(path);
}

// From the entry's own markup, or else from the heading above it.
uint32_t kind_of_entry(std::span<const std::string_view> lines, size_t entry) {
  static const Pattern marked_fix(R"re((?i)type="(?:fix|bug)"|^\W*(?:\S+\W+)?(?:bug ?fix|fix|fixe[sd])\b)re");
  static const Pattern marked_other(R"re((?i)type="(?:add|remove)")re");
  static const Pattern fix_heading(
      R"((?i)^[#*=\s]*(?:bug ?fixes|bugs(?: fixed)?|fixed(?: bugs)?|fixes|security|.*following bugfixes)[:*=\s]*$)");
  static const Pattern other_heading(
      R"((?i)^[#*=\s]*(?:(?:new )?features?|added|additions|improvements?|enhancements?|changed|deprecated|removed)[:*=\s]*$)");
  static const Pattern ends_section(
      R"((?i)^[#*=\s]*(?:(?:.*following )?changes[:*=\s]*$|(?:version |release |v|\[)?\d+\.\d)|<release )");
  if (marked_other.found_in(lines[entry])) return CommitShape::kLogsFeature;
  if (marked_fix.found_in(lines[entry])) return CommitShape::kLogsFix;
  for (size_t line = entry; line-- > entry - std::min(entry, kLinesUnderHeading);) {
    if (fix_heading.found_in(lines[line])) return CommitShape::kLogsFix;
    if (other_heading.found_in(lines[line])) return CommitShape::kLogsFeature;
    if (ends_section.found_in(lines[line])) return 0;
  }
  return 0;
}

uint32_t change_log_flags(const FileChange& file, Repository& repository) {
  if (file.path.find(".bugfix") != std::string::npos) return CommitShape::kLogsFix;
  if (file.path.find(".feature") != std::string::npos) return CommitShape::kLogsFeature;
  const auto content = [&](const std::string& blob) {
    return blob.empty() ? "" : repository.read(blob, limits::kFileBytes).value_or(GitObject{}).content;
  };
  const std::string before = content(file.old_blobs.front());
  const std::string after = content(file.new_blob);
  if (after.size() <= before.size()) return 0;
  const std::vector<std::string_view> lines = split_lines(after);
  const std::vector<std::string_view> old_lines = split_lines(before);
  const auto [first, old_first] = std::ranges::mismatch(lines, old_lines);
  const auto [last, old_last] = std::mismatch(lines.rbegin(), std::make_reverse_iterator(first),
                                              old_lines.rbegin(), std::make_reverse_iterator(old_first));
  const absl::flat_hash_set<std::string_view> kept(old_first, old_last.base());
  uint32_t flags = 0;
  size_t added = 0;
  for (auto line = first; line != last.base() && added <= kEntryLines; ++line) {
    if (trim(*line).empty() || kept.contains(*line)) continue;
    ++added;
    // The first line that tells counts; the rest continue its entry.
    if ((flags & ~CommitShape::kLogsAdvisory) == 0) flags |= kind_of_entry(lines, line - lines.begin());
    if (names_advisory(*line)) flags |= CommitShape::kLogsAdvisory;
  }
  // A long addition is the notes of a release, which name what other commits fixed.
  return added > kEntryLines ? 0 : flags;
}

}  // namespace

CommitShape shape_of(const Changeset& changeset, const Sources& sources) {
  CommitShape shape{.flags = changeset.changes_data ? CommitShape::kChangesData : 0U};
  for (const FunctionChange& change : changeset.functions) {
    if (!change.in_tests && !change.is_data()) count_function(change, shape);
  }
  if (!changeset.functions.empty() && changeset.definitions.empty()) {
    const auto is_example = [](const FunctionChange& change) {
      return change.file_kind == FileKind::Example;
    };
    if (std::ranges::all_of(changeset.functions, is_example)) shape.flags |= CommitShape::kOnlyExamples;
    if (std::ranges::all_of(changeset.functions, only_rewords)) shape.flags |= CommitShape::kOnlyProse;
  }
  if (only_renames(changeset)) shape.flags |= CommitShape::kOnlyRenames;
  const bool changes_code = shape.added_statements + shape.removed_statements > 0 || changeset.changes_data;
  for (const FileChange& file : changeset.files) {
    const Language* language = language_of_path(file.path);
    if (sources.kinds().is_of_tests(file.path)) {
      shape.flags |= CommitShape::kTouchesTests;
    } else if (language != nullptr && language != &unknown_script()) {
      add(shape.added_files, file.old_blobs.front().empty() ? 1 : 0);
    } else if (changes_code && is_change_log(file.path)) {
      shape.flags |= change_log_flags(file, sources.repository());
    }
  }
  return shape;
}

}  // namespace dejabug
