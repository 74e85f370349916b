#include "history/fix_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/progress.h"
#include "base/text.h"
#include "git/project_files.h"
#include "history/commit_message.h"
#include "history/fix_evidence.h"

namespace dejabug {
namespace {

constexpr std::string_view kFixesFile = "fixes.txt";
constexpr std::string_view kIssuesFile = "issues.csv";
constexpr int kClearEvidence = kFixEvidence + 1;

std::string read_if_present(const std::filesystem::path& path) {
  return std::filesystem::exists(path) ? read_text(path) : "";
}

void note_absent(std::string_view source, const std::vector<std::string>& names,
                 std::vector<std::string>& notices) {
  if (names.empty()) return;
  notices.push_back(fmt::format("{} names '{}'{}, which this clone does not have; that has no effect here",
                                source, names.front(),
                                names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : ""));
}

// Whole hashes from a list with a commit at the start of each line, and comments after '#'. A hash need not
// exist here, as a list may cover other branches; a short one that does not is left out, with a notice.
std::set<std::string> parse_commit_list(Repository& repository, std::string_view text,
                                        std::string_view source, std::vector<std::string>& notices) {
  static const Pattern whole_hash("^(?:[0-9a-f]{40}|[0-9a-f]{64})$");
  static const Pattern short_hash("^[0-9a-f]{4,63}$");
  std::set<std::string> ids;
  std::vector<std::string> absent;
  size_t number = 0;
  for (std::string_view line : split_lines(text)) {
    ++number;
    line = trim(line);
    if (line.starts_with('"')) line.remove_prefix(1);
    const std::string_view name = line.substr(0, line.find_first_of(" \t#,;\""));
    const std::string hash = lower_case(name);
    if (name.empty()) continue;
    if (const auto id = whole_hash.found_in(hash) ? hash : repository.find_commit(name)) {
      ids.insert(*id);
    } else if (short_hash.found_in(hash)) {
      absent.push_back(hash);
    } else {
      throw Error("{}:{}: '{}' is not a commit in this repository", source, number, name);
    }
  }
  note_absent(source, absent, notices);
  return ids;
}

std::set<std::string> commits_of_setting(Repository& repository, const std::vector<std::string>& names,
                                         std::string_view key, std::vector<std::string>& notices) {
  std::set<std::string> ids;
  std::vector<std::string> absent;
  for (const std::string& written : names) {
    const std::string_view name = trim(written).substr(0, trim(written).find_first_of(" \t#,;"));
    if (const std::optional<std::string> id = name.empty() ? std::nullopt : repository.find_commit(name)) {
      ids.insert(*id);
    } else {
      absent.emplace_back(name);
    }
  }
  note_absent(key, absent, notices);
  return ids;
}

std::set<std::string> imported_fixes(Repository& repository, std::vector<std::string>& notices) {
  const std::filesystem::path path = repository.state_dir() / kFixesFile;
  return parse_commit_list(repository, read_if_present(path), path.string(), notices);
}

Issues imported_issues(const Repository& repository, std::vector<std::string>& notices) {
  const std::filesystem::path path = repository.state_dir() / kIssuesFile;
  const std::string text = read_if_present(path);
  return text.empty() ? Issues() : parse_issues(text, path.string(), notices);
}

// Adds older issues. One that has since been reopened or lost its label was still a bug when it was fixed.
void add_older(Issues& issues, const Issues& older) {
  for (const auto& [key, old] : older) {
    Issue& issue = issues.try_emplace(key, old).first->second;
    if (issue.kind == Issue::Unknown && old.kind == Issue::FixedBug) issue.kind = old.kind;
    if (issue.created == 0) issue.created = old.created;
  }
}

bool any_found(const std::vector<std::unique_ptr<Pattern>>& patterns, std::string_view text) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) { return pattern->found_in(text); });
}

std::string as_lines(const auto& strings) {
  return strings.empty() ? "" : fmt::format("{}\n", fmt::join(strings, "\n"));
}

}  // namespace

FixRules::FixRules(Repository& repository, const Settings& settings)
    : fixes_(imported_fixes(repository, notices_)),
      not_fixes_(commits_of_setting(repository, settings.not_fix_commits, "fixes.not_commits", notices_)),
      issues_(imported_issues(repository, notices_)) {
  fixes_.merge(commits_of_setting(repository, settings.fix_commits, "fixes.commits", notices_));
  for (const std::string& path : settings.fix_files)
    fixes_.merge(parse_commit_list(repository, read_named_file(repository, path), path, notices_));
  for (const std::string& path : settings.issue_files)
    add_older(issues_, parse_issues(read_named_file(repository, path), path, notices_));
  for (const std::string& pattern : settings.fix_patterns)
    patterns_.push_back(std::make_unique<Pattern>(pattern));
  for (const std::string& pattern : settings.not_fix_patterns)
    not_patterns_.push_back(std::make_unique<Pattern>(pattern));
  for (const std::string& part : {as_lines(fixes_), as_lines(not_fixes_), as_lines(settings.fix_patterns),
                                  as_lines(settings.not_fix_patterns), format_issues(issues_)}) {
    digest_ = hash_bytes(part, digest_);
  }
}

// Nothing if the export says nothing of the commit. An issue that is no bug speaks against it only where the
// commit is for that issue: "Fix a crash since #7" names the feature that brought the bug.
std::optional<Verdict> FixRules::by_issues(const std::string& message) const {
  static const Pattern mention(R"((?:\b([A-Za-z][A-Za-z0-9_]*)-|(?:^|[^\w/])#|/issues/)(\d{1,12})\b)");
  static const Pattern blames(R"((?i)\b(?:by|from|since|after|in|see|of|to|like) +\S*$)");
  bool names_other_work = false;
  bool names_unknown = false;
  re2::StringPiece rest(message);
  for (IssueKey key; !issues_.empty() && RE2::FindAndConsume(&rest, mention, &key.first, &key.second);) {
    key.first = key.first.empty() || lower_case(key.first) == "gh" ? "#" : upper_case(key.first);
    const auto found = issues_.find(key);
    if (found == issues_.end()) continue;
    const Issue& issue = found->second;
    if (issue.kind == Issue::FixedBug)
      return Verdict{.reported_at = static_cast<uint32_t>(issue.created), .level = Verdict::Declared};
    constexpr size_t kReach = 120;
    const size_t end = message.size() - rest.size();
    if (blames.found_in(std::string_view(message).substr(end - std::min(end, kReach), std::min(end, kReach))))
      continue;
    (issue.kind == Issue::NoBug ? names_other_work : names_unknown) = true;
  }
  return names_other_work && !names_unknown ? std::optional(Verdict{}) : std::nullopt;
}

std::pair<Verdict::Level, std::string> FixRules::decide(const CommitInfo& commit, const CommitShape& shape,
                                                        const std::optional<Verdict>& tracked) const {
  if (not_fixes_.contains(commit.id)) return {Verdict::NoFix, "fixes.not_commits lists it"};
  if (shape.has(CommitShape::kBoundary)) return {Verdict::NoFix, "this clone lacks its parent"};
  if (fixes_.contains(commit.id)) return {Verdict::Declared, "it is listed as a fix"};
  if (commit.parents.empty()) return {Verdict::NoFix, "it is a first commit"};
  if (!changes_product(shape))
    return {Verdict::NoFix, "it changes nothing that the product does, as far as dejabug reads it"};
  if (any_found(not_patterns_, commit.message))
    return {Verdict::NoFix, "its message matches fixes.not_patterns"};
  if (any_found(patterns_, commit.message)) return {Verdict::Declared, "its message matches fixes.patterns"};
  if (tracked)
    return {tracked->level, tracked->is_fix() ? "it names an issue that is a fixed bug"
                                              : "it is for an issue that is no bug"};
  const FixEvidence evidence = fix_evidence(commit.message, commit.parents.size() > 1, shape);
  const int points = evidence.points();
  return {points >= kClearEvidence ? Verdict::Clear
          : points >= kFixEvidence ? Verdict::Likely
                                   : Verdict::NoFix,
          evidence.describe()};
}

Verdict FixRules::judge(const CommitInfo& commit, const CommitShape& shape, std::string* reason) const {
  static const Pattern reverting(R"((?i)\b(?:revert\w*|undo\w*|roll\w* ?back|back\w* ?out)\b)");
  const std::optional<Verdict> tracked = by_issues(commit.message);
  auto [level, why] = decide(commit, shape, tracked);
  if (reason != nullptr) *reason = std::move(why);
  return {.reported_at = tracked ? tracked->reported_at : 0,
          .level = level,
          .refactoring = static_cast<uint8_t>(announces_refactoring(commit.message)),
          .reverting = static_cast<uint8_t>(reverting.found_in(commit.subject())),
          .listed = static_cast<uint8_t>(fixes_.contains(commit.id))};
}

std::vector<std::filesystem::path> files_behind_rules(const Repository& repository,
                                                      const Settings& settings) {
  std::vector<std::filesystem::path> files = {repository.state_dir() / kFixesFile,
                                              repository.state_dir() / kIssuesFile};
  for (const std::vector<std::string>* paths : {&settings.fix_files, &settings.issue_files}) {
    for (const std::string& path : *paths) files.push_back(repository.work_tree() / path);
  }
  return files;
}

size_t import_fixes(Repository& repository, const std::filesystem::path& file) {
  std::vector<std::string> notices;
  std::set<std::string> ids = parse_commit_list(repository, read_text(file), file.string(), notices);
  std::ranges::for_each(notices, notice);
  const size_t count = ids.size();
  const size_t absent = count - repository.describe_commits({ids.begin(), ids.end()}).size();
  if (count == absent) throw Error("{} names no commit of this repository", file.string());
  if (absent > 0)
    notice(fmt::format("{} of {} not in this clone; kept in case they arrive", counted(absent, "commit"),
                       file.string()));
  const FileLock lock(repository.state_dir() / "lock");
  ids.merge(imported_fixes(repository, notices));
  replace_file(repository.state_dir() / kFixesFile, as_lines(ids));
  return count;
}

size_t import_issues(Repository& repository, const std::filesystem::path& file) {
  std::vector<std::string> notices;
  Issues issues = parse_issues(read_text(file), file.string(), notices);
  std::ranges::for_each(notices, notice);
  const size_t count = issues.size();
  const FileLock lock(repository.state_dir() / "lock");
  add_older(issues, imported_issues(repository, notices));
  if (std::ranges::none_of(issues, [](const auto& entry) { return entry.second.kind == Issue::FixedBug; })) {
    throw Error(
        "{} has {} but no fixed bug: none has the type or label Bug and the resolution Fixed, Done or "
        "Completed",
        file.string(), counted(count, "issue"));
  }
  replace_file(repository.state_dir() / kIssuesFile, format_issues(issues));
  return count;
}

}  // namespace dejabug
