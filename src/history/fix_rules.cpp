#include "history/fix_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/progress.h"
#include "base/text.h"
#include "git/project_files.h"
#include "history/fix_evidence.h"

namespace dejabug {
namespace {

constexpr std::string_view kFixesFile = "fixes.txt";
constexpr std::string_view kIssuesFile = "issues.csv";
constexpr int kClearEvidence = kFixEvidence + 1;

std::string read_if_present(const std::filesystem::path& path) {
  return std::filesystem::exists(path) ? read_text(path) : "";
}

std::set<std::string> imported_fixes(Repository& repository) {
  const std::filesystem::path path = repository.state_dir() / kFixesFile;
  return parse_commit_list(repository, read_if_present(path), path.string());
}

Issues imported_issues(const Repository& repository) {
  const std::filesystem::path path = repository.state_dir() / kIssuesFile;
  const std::string text = read_if_present(path);
  return text.empty() ? Issues() : parse_issues(text, path.string());
}

bool any_found(const std::vector<std::unique_ptr<Pattern>>& patterns, std::string_view text) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) { return pattern->found_in(text); });
}

std::string as_lines(const auto& strings) {
  return strings.empty() ? "" : fmt::format("{}\n", fmt::join(strings, "\n"));
}

}  // namespace

std::set<std::string> parse_commit_list(Repository& repository, std::string_view text,
                                        std::string_view source) {
  static const Pattern whole_hash("^(?:[0-9a-f]{40}|[0-9a-f]{64})$");
  std::set<std::string> ids;
  size_t number = 0;
  for (std::string_view line : split_lines(text)) {
    ++number;
    line = trim(line);
    if (line.starts_with('"')) line.remove_prefix(1);
    const std::string_view name = line.substr(0, line.find_first_of(" \t#,;\""));
    if (name.empty()) continue;
    const std::string hash = lower_case(name);
    ids.insert(whole_hash.found_in(hash) ? hash : in_context(fmt::format("{}:{}", source, number), [&] {
      return repository.resolve(name);
    }));
  }
  return ids;
}

FixRules::FixRules(Repository& repository, const Settings& settings)
    : fixes_(imported_fixes(repository)),
      not_fixes_(parse_commit_list(repository, as_lines(settings.not_fix_commits), "fixes.not_commits")),
      issues_(imported_issues(repository)) {
  fixes_.merge(parse_commit_list(repository, as_lines(settings.fix_commits), "fixes.commits"));
  for (const std::string& path : settings.fix_files) {
    fixes_.merge(parse_commit_list(repository, read_named_file(repository, path), path));
  }
  for (const std::string& path : settings.issue_files)
    issues_.merge(parse_issues(read_named_file(repository, path), path));
  for (const std::string& pattern : settings.fix_patterns)
    patterns_.push_back(std::make_unique<Pattern>(pattern));
  for (const std::string& pattern : settings.not_fix_patterns)
    not_patterns_.push_back(std::make_unique<Pattern>(pattern));
  for (const std::string& part : {as_lines(fixes_), as_lines(not_fixes_), as_lines(settings.fix_patterns),
                                  as_lines(settings.not_fix_patterns), format_issues(issues_)}) {
    digest_ = hash_bytes(part, digest_);
  }
}

// Nothing if the export says nothing of the issues that the message names.
std::optional<Verdict> FixRules::by_issues(const std::string& message) const {
  static const Pattern mention(R"((?:\b([A-Za-z][A-Za-z0-9_]*)-|(?:^|[^\w/])#|/issues/)(\d{1,12})\b)");
  std::optional<Verdict> verdict;
  re2::StringPiece rest(message);
  for (IssueKey key; !issues_.empty() && RE2::FindAndConsume(&rest, mention, &key.first, &key.second);) {
    key.first = key.first.empty() || lower_case(key.first) == "gh" ? "#" : upper_case(key.first);
    const auto found = issues_.lower_bound(key);
    if (found == issues_.end() || found->first.first != key.first) continue;
    if (found->first == key && found->second.fixed_bug) {
      return Verdict{.reported_at = static_cast<uint32_t>(found->second.created), .level = Verdict::Declared};
    }
    // An export of bugs leaves gaps where the other issues are. On GitHub, gaps are also pull requests.
    const bool in_gap =
        key.first != "#" && found != issues_.begin() && std::prev(found)->first.first == key.first;
    if (found->first == key || in_gap) verdict = Verdict{};
  }
  return verdict;
}

Verdict FixRules::judge(const CommitInfo& commit, const CommitShape& shape) const {
  const std::optional<Verdict> tracked = by_issues(commit.message);
  Verdict verdict = tracked.value_or(Verdict{});
  verdict.refactoring = static_cast<uint8_t>(announces_refactoring(commit.message));
  static const Pattern reverting(R"((?i)\b(?:revert\w*|undo\w*|roll\w* ?back|back\w* ?out)\b)");
  verdict.reverting = static_cast<uint8_t>(reverting.found_in(commit.subject()));
  const bool listed = fixes_.contains(commit.id) && !shape.has(CommitShape::kBoundary);
  const bool ruled_out =
      commit.parents.size() != 1 || !changes_product(shape) || any_found(not_patterns_, commit.message);
  if (not_fixes_.contains(commit.id) || (ruled_out && !listed)) {
    verdict.level = Verdict::NoFix;
  } else if (listed || any_found(patterns_, commit.message)) {
    verdict.level = Verdict::Declared;
  } else if (!tracked) {
    const int evidence = fix_evidence(commit.message, shape);
    if (evidence >= kFixEvidence)
      verdict.level = evidence >= kClearEvidence ? Verdict::Clear : Verdict::Likely;
  }
  return verdict;
}

size_t import_fixes(Repository& repository, const std::filesystem::path& file) {
  std::set<std::string> ids = parse_commit_list(repository, read_text(file), file.string());
  const size_t count = ids.size();
  const size_t absent = count - describe_commits({ids.begin(), ids.end()}).size();
  if (count == absent) throw Error("{} names no commit of this repository", file.string());
  if (absent > 0)
    notice(fmt::format("{} of {} not in this clone; kept in case they arrive", counted(absent, "commit"),
                       file.string()));
  const FileLock lock(repository.state_dir() / "lock");
  ids.merge(imported_fixes(repository));
  replace_file(repository.state_dir() / kFixesFile, as_lines(ids));
  return count;
}

size_t import_issues(Repository& repository, const std::filesystem::path& file) {
  Issues issues = parse_issues(read_text(file), file.string());
  const size_t count = issues.size();
  if (std::ranges::none_of(issues, [](const auto& entry) { return entry.second.fixed_bug; })) {
    throw Error(
        "{} has {} but no fixed bug: none has the type or label Bug and the resolution Fixed, Done or "
        "Completed",
        file.string(), counted(count, "issue"));
  }
  const FileLock lock(repository.state_dir() / "lock");
  issues.merge(imported_issues(repository));
  replace_file(repository.state_dir() / kIssuesFile, format_issues(issues));
  return count;
}

}  // namespace dejabug
