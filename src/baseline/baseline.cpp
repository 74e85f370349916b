#include "baseline/baseline.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/uri.h"
#include "git/project_files.h"

namespace dejabug {
namespace {

constexpr std::string_view kHeader = "dejabug baseline 2";
constexpr std::string_view kFirstHeader = "dejabug baseline 1";
constexpr std::string_view kFooter = "end";

std::string line_of(const Baseline::Entry& entry, std::string_view comment = "") {
  return fmt::format("{} {} {}{}{}\n", encode_path(entry.path), entry.kind, entry.hash,
                     entry.function ? " in:" + encode_path(*entry.function) : "", comment);
}

}  // namespace

std::string name_hash(std::initializer_list<std::string_view> parts) {
  return fmt::format("{:016x}", hash_bytes(fmt::format("{}", fmt::join(parts, "\n"))));
}

Baseline::Baseline(Repository& repository)
    : Baseline(read_project_file(repository, std::string(kBaselineFile))) {}

Baseline::Baseline(const std::optional<std::string>& text) {
  static const Pattern entry_line(R"(^(\S+)\s+([a-z-]+)\s+([0-9a-f]{16})(?:\s+(in:\S*))?(\s+#.*)?$)");

  if (!text) return;
  const std::vector<std::string_view> lines = split_lines(trim(*text));
  if (lines.empty() || !is_any(trim(lines.front()), {kHeader, kFirstHeader})) {
    throw Error("{} does not start with '{}'; it is damaged, or from a later version", kBaselineFile,
                kHeader);
  }
  if (trim(lines.back()) != kFooter)
    throw Error("{} is cut short: its last line is not '{}'", kBaselineFile, kFooter);
  size_t number = 0;
  for (const std::string_view written : split_lines(*text)) {
    ++number;
    const std::string_view line = trim(written);
    const bool is_inside = written.data() > lines.front().data() && written.data() < lines.back().data();
    if (!is_inside || is_any(line, {kHeader, kFirstHeader, kFooter})) continue;
    if (line.empty() || line.starts_with('#')) {
      last_comments_.append(written).append("\n");
      continue;
    }
    Entry entry;
    std::string function;
    std::string beside;
    if (!RE2::FullMatch(std::string(line), entry_line, &entry.path, &entry.kind, &entry.hash, &function,
                        &beside))
      throw Error("{}:{}: expected a path, a kind, 16 hex digits and in:FUNCTION", kBaselineFile, number);
    entry.path = decode_path(entry.path);
    if (!function.empty()) entry.function = decode_path(function.substr(function.find(':') + 1));
    entries_.push_back(std::move(entry));
    comments_.push_back({std::exchange(last_comments_, ""), beside});
  }
}

// New entries go in by path, so that branches which accept different findings seldom conflict.
std::string Baseline::text() const {
  std::vector<std::pair<Entry, std::string>> added = added_;
  std::ranges::sort(added);
  auto next = added.begin();
  std::string text = fmt::format("{}\n", kHeader);
  for (size_t i = 0; i < entries_.size(); ++i) {
    const auto& [above, beside, erased] = comments_[i];
    // A comment that a blank line parts from the entry is not about it.
    const size_t apart = ("\n" + above).rfind("\n\n") + 1;
    text += above.substr(0, apart);
    for (; next != added.end() && next->first < entries_[i]; ++next)
      text += line_of(next->first, next->second);
    text += above.substr(apart);
    if (!erased) text += line_of(entries_[i], beside);
    if (erased && !beside.empty()) text.append(trim(beside)).append("\n");
  }
  if (entries_.empty()) text += last_comments_;
  for (; next != added.end(); ++next) text += line_of(next->first, next->second);
  return fmt::format("{}{}{}\n", text, entries_.empty() ? "" : last_comments_, kFooter);
}

void Baseline::save(const Repository& repository) const {
  if (repository.work_tree().empty()) throw Error("a bare repository has no place for {}", kBaselineFile);
  // It may be a link to another file of the project. Reading has refused one that leads outside.
  const std::filesystem::path file = repository.work_tree() / kBaselineFile;
  replace_file(std::filesystem::exists(file) ? std::filesystem::canonical(file) : file, text());
}

}  // namespace dejabug
