#include "review/baseline.h"

#include <fmt/format.h>

#include <set>

#include "base/files.h"
#include "base/hash.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/uri.h"
#include "git/project_files.h"

namespace dejabug {
namespace {

constexpr std::string_view kHeader = "dejabug baseline 1";
constexpr std::string_view kFooter = "end";

std::string identity(std::initializer_list<std::string_view> parts) {
  return fmt::format("{:016x}", hash_bytes(fmt::format("{}", fmt::join(parts, "\n"))));
}

}  // namespace

std::string identity_of(const Finding& finding) {
  return identity({finding.kind_name(), finding.place.function->short_name(),
                   finding.kind == Finding::KnownBug ? finding.fix->commit.id : ""});
}

std::string identity_of_clone(std::string_view function) {
  return identity({"clone", function.substr(function.rfind('.') + 1)});
}

Baseline::Baseline(Repository& repository)
    : Baseline(read_project_file(repository, std::string(kBaselineFile))) {}

Baseline::Baseline(const std::optional<std::string>& text) {
  static const Pattern entry_line(R"(^(\S+)\s+([a-z-]+)\s+([0-9a-f]{16})$)");

  if (!text) return;
  if (!trim(*text).starts_with(kHeader) || trim(split_lines(trim(*text)).front()) != kHeader) {
    throw Error("{} does not start with '{}'; it is damaged, or from a later version", kBaselineFile,
                kHeader);
  }
  if (trim(split_lines(trim(*text)).back()) != kFooter)
    throw Error("{} is cut short: its last line is not '{}'", kBaselineFile, kFooter);
  size_t number = 0;
  for (std::string_view line : split_lines(*text)) {
    ++number;
    line = trim(line);
    if (line.empty() || line == kHeader || line == kFooter || line.starts_with('#')) continue;
    Entry entry;
    std::string key;
    if (!RE2::FullMatch(std::string(line), entry_line, &entry.path, &entry.kind, &key)) {
      throw Error("{}:{}: expected a path, a kind and 16 hex digits", kBaselineFile, number);
    }
    entries_.emplace(key, Entry{entry.kind, decode_path(entry.path)});
  }
}

void Baseline::save(const Repository& repository) const {
  if (repository.work_tree().empty()) throw Error("a bare repository has no place for {}", kBaselineFile);
  std::multiset<std::string> lines;
  for (const auto& [key, entry] : entries_)
    lines.insert(fmt::format("{} {} {}\n", encode_path(entry.path), entry.kind, key));
  replace_file(repository.work_tree() / kBaselineFile,
               fmt::format("{}\n{}{}\n", kHeader, fmt::join(lines, ""), kFooter));
}

bool Baseline::take(Entries& entries, const std::string& identity, const std::string& path,
                    const Exists& exists) {
  const auto [first, last] = entries.equal_range(identity);
  auto found = std::find_if(first, last, [&](const auto& entry) { return entry.second.path == path; });
  if (found == last)
    found = std::find_if(first, last, [&](const auto& entry) { return !exists(entry.second.path); });
  if (found == last) return false;
  entries.erase(found);
  return true;
}

void Baseline::add(const Report& report) {
  for (const Finding& finding : report.findings) {
    if (finding.is_warning())
      entries_.emplace(identity_of(finding), Entry{std::string(finding.kind_name()), finding.place.path});
  }
}

void Baseline::add(const Corpus& corpus, const Clones& clones, const PathOf& path_of) {
  std::set<std::string> searched;
  for (const ListedFile& file : corpus.files) searched.insert(path_of(file.path));
  std::erase_if(entries_, [&](const auto& entry) {
    return entry.second.kind == "clone" && searched.contains(entry.second.path);
  });
  for (const CloneGroup& group : clones.groups) {
    for (const Fragment& member : group.members) {
      const auto& [file, print] = corpus.functions[member.function];
      entries_.emplace(identity_of_clone(print.name), Entry{"clone", path_of(corpus.files[file].path)});
    }
  }
}

size_t Baseline::drop_accepted(Report& report, const Exists& exists) const {
  Entries unused = entries_;
  return std::erase_if(report.findings, [&](const Finding& finding) {
    return take(unused, identity_of(finding), finding.place.path, exists);
  });
}

size_t Baseline::drop_accepted(const Corpus& corpus, Clones& clones, const PathOf& path_of,
                               const Exists& exists) const {
  if (entries_.empty()) return 0;
  Entries unused = entries_;
  return std::erase_if(clones.groups, [&](const CloneGroup& group) {
    return std::ranges::all_of(group.members, [&](const Fragment& member) {
      const auto& [file, print] = corpus.functions[member.function];
      return take(unused, identity_of_clone(print.name), path_of(corpus.files[file].path), exists);
    });
  });
}

}  // namespace dejabug
