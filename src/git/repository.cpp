#include "git/repository.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/numbers.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"

namespace dejabug {
namespace {

int64_t to_number(std::string_view digits) {
  int64_t number = 0;
  return absl::SimpleAtoi({digits.data(), digits.size()}, &number) ? number : 0;
}

std::vector<std::string> lines_of_file(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) return {};
  const std::string text = read_file(path);
  const std::vector<std::string_view> lines = split_lines(text);
  return {lines.begin(), lines.end()};
}

Arguments locating() {
  return {"rev-parse", "--path-format=absolute", "--git-common-dir",
          "--git-dir", "--is-inside-work-tree",  "--show-cdup"};
}

std::string revision_lines(const std::vector<std::string>& tips, const std::vector<std::string>& known) {
  std::string lines;
  for (const std::string& tip : tips) lines += tip + "\n";
  for (const std::string& id : known) lines += "^" + id + "\n";
  return lines;
}

std::vector<CommitInfo> run_rev_list(const GitLocation& location, Arguments arguments,
                                     std::string_view revisions) {
  arguments.insert(arguments.begin(),
                   {"rev-list", "--ignore-missing", "--encoding=UTF-8", "--format=%P%n%ct%n%at%n%B%x00"});
  arguments.emplace_back("--stdin");
  GitProcess process(location, arguments, revisions);
  return read_commits(process);
}

}  // namespace

std::vector<CommitInfo> read_commits(GitOutput& output) {
  std::vector<CommitInfo> commits;
  const auto next = [&](char delimiter) { return output.read_until(delimiter).value_or(""); };
  while (const auto header = output.read_until('\n')) {
    CommitInfo& commit = commits.emplace_back();
    commit.id = header->substr(header->find(' ') + 1);
    for (const std::string_view parent : words_of(next('\n'))) commit.parents.emplace_back(parent);
    commit.time = to_number(next('\n'));
    commit.author_time = to_number(next('\n'));
    commit.message = trim(next('\0'));
    next('\n');
  }
  output.finish();
  return commits;
}

Repository::Repository() : location_{std::filesystem::current_path(), true} {
  locate(run(locating()));
}

Repository::Repository(const std::filesystem::path& folder) : location_{std::filesystem::absolute(folder)} {
  locate(run(locating()));
}

std::unique_ptr<Repository> Repository::around(const std::filesystem::path& folder) {
  std::unique_ptr<Repository> repository(new Repository({std::filesystem::absolute(folder)}, Unlocated()));
  if (const std::optional<std::string> answer = repository->try_run(locating())) repository->locate(*answer);
  return repository->work_tree_.empty() ? nullptr : std::move(repository);
}

std::string Repository::run(const Arguments& arguments, std::string_view input) const {
  GitProcess process(location_, arguments, input);
  std::string output = process.read_rest();
  process.finish();
  return output;
}

std::optional<std::string> Repository::try_run(const Arguments& arguments) const {
  GitProcess process(location_, arguments, "");
  std::string output = process.read_rest();
  return process.wait() == 0 ? std::optional(std::move(output)) : std::nullopt;
}

std::string Repository::name() const {
  return (common_dir_.filename() == ".git" ? common_dir_.parent_path() : common_dir_).filename().string();
}

std::string Repository::path_from_root(const std::string& path) const {
  namespace fs = std::filesystem;
  const fs::path root = work_tree_.empty() ? fs::current_path() : work_tree_;
  std::string inside = fs::weakly_canonical(fs::absolute(path)).lexically_relative(root).string();
  if (inside.empty() || (inside + "/").starts_with("../")) throw Error("{} is outside the repository", path);
  if (inside.ends_with('/')) inside.pop_back();
  return inside == "." ? "" : inside;
}

void Repository::locate(std::string_view answer) {
  const std::vector<std::string_view> lines = split_lines(answer);
  if (lines.size() < 3 || !lines[0].starts_with('/')) throw Error("git 2.31 or later is needed");
  common_dir_ = lines[0];
  git_dir_ = lines[1];
  if (lines[2] == "true") work_tree_ = std::filesystem::canonical(location_.folder / lines.at(3));
}

std::optional<GitObject> Repository::read(std::string_view name, size_t max_bytes) {
  if (name.find('\n') != std::string_view::npos) {
    const auto id = try_run({"rev-parse", "--verify", "--end-of-options", std::string(name)});
    return id ? read(trim(*id), max_bytes) : std::nullopt;
  }
  std::unique_ptr<GitProcess> reader;
  if (!idle_readers_.try_pop(reader)) {
    reader = std::make_unique<GitProcess>(
        location_, Arguments{"cat-file", "--batch=%(objectname) %(objectsize)"}, std::nullopt);
  }
  reader->write(fmt::format("{}\n", name));
  const auto header = reader->read_until('\n');
  if (!header) {
    // Git exits rather than answer when a partial clone lacks the object.
    if (is_partial()) return std::nullopt;
    reader->finish();
    throw Error("git cat-file ended early");
  }
  std::optional<GitObject> object;
  if (!header->ends_with(" missing") && !header->ends_with(" ambiguous")) {
    const size_t space = header->find(' ');
    object = {std::string(header->substr(0, space)),
              static_cast<size_t>(to_number(header->substr(space + 1)))};
    if (object->size > max_bytes) return object;  // Ending the reader is quicker than draining it.
    object->content = reader->read(object->size);
    if (!reader->read_until('\n')) throw Error("git could not read {}; try git fsck", name);
  }
  idle_readers_.push(std::move(reader));
  return object;
}

std::optional<std::string> Repository::find_commit(std::string_view revision) {
  // A search such as :/text would take the suffix as part of its pattern.
  const std::optional<GitObject> named = revision.starts_with(":/") ? read(revision, 0) : std::nullopt;
  const auto commit = read(fmt::format("{}^{{commit}}", named ? named->id : revision), SIZE_MAX);
  return commit ? std::optional(commit->id) : std::nullopt;
}

std::string Repository::resolve(std::string_view revision) {
  const std::optional<std::string> id = find_commit(revision);
  if (!id) throw Error("'{}' is not a commit in this repository", revision);
  return *id;
}

std::string Repository::merge_base(std::string_view one, std::string_view other) {
  const std::optional<std::string> base = try_run({"merge-base", resolve(one), resolve(other)});
  if (!base) {
    throw Error("{} and {} have no common ancestor{}", one, other,
                is_shallow() ? " in this shallow clone; run git fetch --unshallow" : "");
  }
  return std::string(trim(*base));
}

std::vector<std::string> Repository::pending_parents() {
  std::vector<std::string> parents = lines_of_file(git_dir_ / "MERGE_HEAD");
  // Git runs the pre-merge-commit hook before it writes that file, and names the branches in variables.
  constexpr std::string_view kMerged = "GITHEAD_";
  for (char** variable = environ; location_.follows_environment &&
                                  !std::filesystem::exists(git_dir_ / "MERGE_HEAD") && *variable != nullptr;
       ++variable) {
    const std::string_view name(*variable, std::strcspn(*variable, "="));
    if (!name.starts_with(kMerged)) continue;
    if (const std::optional<std::string> id = find_commit(name.substr(kMerged.size())))
      parents.push_back(*id);
  }
  if (const auto head = find_commit("HEAD")) parents.insert(parents.begin(), *head);
  return parents;
}

std::vector<std::string> Repository::grafts() const {
  std::vector<std::string> lines = lines_of_file(common_dir_ / "info" / "grafts");
  std::erase_if(lines, [](const std::string& line) { return trim(line).empty() || line.starts_with('#'); });
  return lines;
}

std::vector<std::string> Repository::boundary_commits() const {
  std::vector<std::string> commits = lines_of_file(common_dir_ / "shallow");
  for (const std::string& graft : grafts()) {
    if (words_of(trim(graft)).size() == 1) commits.emplace_back(trim(graft));
  }
  return commits;
}

bool Repository::is_partial() const {
  std::error_code ignored;
  return std::ranges::any_of(std::filesystem::directory_iterator(common_dir_ / "objects" / "pack", ignored),
                             [](const auto& entry) { return entry.path().extension() == ".promisor"; });
}

uint64_t Repository::packs_digest() const {
  uint64_t digest = 1;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(common_dir_ / "objects" / "pack", ignored))
    digest += hash_bytes(entry.path().filename().string());
  return digest;
}

std::vector<std::string> Repository::missing_objects(const std::vector<std::string>& tips,
                                                     const std::vector<std::string>& known) const {
  GitProcess process(
      location_,
      {"rev-list", "--objects", "--no-object-names", "--missing=print", "--ignore-missing", "--stdin"},
      revision_lines(tips, known));
  std::vector<std::string> ids;
  while (const auto line = process.read_until('\n')) {
    if (line->starts_with('?')) ids.emplace_back(line->substr(1));
  }
  process.finish();
  return ids;
}

// Asking for them by name would make git try to fetch each one that is missing.
size_t Repository::count_present(const std::vector<std::string>& ids) const {
  const absl::flat_hash_set<std::string_view> wanted(ids.begin(), ids.end());
  absl::flat_hash_set<std::string> found;
  GitProcess process(location_,
                     {"cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)"}, "");
  while (const auto id = process.read_until('\n')) {
    if (wanted.contains(*id)) found.emplace(*id);
  }
  process.finish();
  return found.size();
}

std::vector<std::string> Repository::reachable_commits() const {
  const std::string output = run({"rev-list", "--ignore-missing", "--all", "--reflog"});
  const std::vector<std::string_view> lines = split_lines(output);
  return {lines.begin(), lines.end()};
}

std::vector<CommitInfo> Repository::list_commits(const std::vector<std::string>& tips,
                                                 const std::vector<std::string>& known) const {
  return run_rev_list(location_, {"--topo-order", "--reverse"}, revision_lines(tips, known));
}

std::vector<CommitInfo> Repository::describe_commits(const std::vector<std::string>& ids) const {
  if (ids.empty()) return {};
  return run_rev_list(location_, {"--no-walk=unsorted"}, fmt::format("{}\n", fmt::join(ids, "\n")));
}

void Repository::describe(const std::vector<CommitInfo*>& commits) const {
  std::multimap<std::string, CommitInfo*> wanted;
  std::vector<std::string> ids;
  for (CommitInfo* commit : commits) {
    ids.push_back(commit->id);
    wanted.emplace(commit->id, commit);
  }
  for (const CommitInfo& info : describe_commits(ids)) {
    for (auto [entry, end] = wanted.equal_range(info.id); entry != end; ++entry) *entry->second = info;
  }
}

std::vector<TreeEntry> read_tree(GitOutput& output) {
  std::vector<TreeEntry> entries;
  while (const auto entry = output.read_until('\0')) {
    constexpr size_t kModeAndType = std::string_view("100644 blob ").size();
    const size_t tab = entry->find('\t');
    if (tab == std::string_view::npos || tab < kModeAndType)
      throw Error("git printed an unknown tree entry: {}", *entry);
    if (entry->starts_with("100")) {
      entries.push_back({std::string(entry->substr(tab + 1)),
                         std::string(entry->substr(kModeAndType, tab - kModeAndType))});
    }
  }
  output.finish();
  return entries;
}

std::vector<TreeEntry> Repository::list_tree(const std::string& commit) const {
  GitProcess process(location_, {"ls-tree", "-r", "-z", "--full-tree", commit}, "");
  return read_tree(process);
}

std::vector<std::string> Repository::list_work_tree() const {
  const std::string output = run({"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  const std::vector<std::string_view> names = split(output, '\0');
  return {names.begin(), names.end()};
}

}  // namespace dejabug
