#include "git/file_changes.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace dejabug {
namespace {

Arguments raw_diff(std::string command, const Arguments& more) {
  Arguments arguments = {
      std::move(command),    "-r",         "-z", "--raw", "--no-abbrev", "--no-renames", "--no-relative",
      "--ignore-submodules", "-O/dev/null"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

FileChanges run_diff(const Repository& repository, std::string command, const Arguments& more) {
  GitProcess process(repository.location(), raw_diff(std::move(command), more), "");
  return read_changes(process);
}

std::string empty_tree(const Repository& repository) {
  return std::string(trim(repository.run({"hash-object", "-t", "tree", "--stdin"})));
}

// Git reads a file whose time proves nothing through the program that .gitattributes chooses for it.
Arguments without_filters(const Repository& repository) {
  const std::string keys = repository
                               .try_run({"config", "-z", "--name-only", "--get-regexp",
                                         R"(^filter\..*\.(clean|process|required)$)"})
                               .value_or("");
  Arguments arguments;
  for (const std::string_view key : split(keys, '\0'))
    arguments.insert(arguments.end(), {"-c", fmt::format("{}=", key)});
  return arguments;
}

}  // namespace

// An entry has a colon for each parent, then all modes, all blobs and a status; its path follows.
FileChanges read_changes(GitOutput& output) {
  FileChanges changes;
  while (const auto entry = output.read_until('\0')) {
    const size_t parents = entry->find_first_not_of(':');
    if (parents == 0) return changes;
    const std::vector<std::string_view> fields = words_of(entry->substr(std::min(parents, entry->size())));
    if (fields.size() != (2 * parents) + 3) throw Error("git printed an unknown diff entry: {}", *entry);
    const auto blob = [&](size_t side) {
      return std::string(fields[side].starts_with("100") ? fields[parents + 1 + side] : "");
    };
    FileChange& change = changes.emplace_back();
    for (size_t parent = 0; parent < parents; ++parent) change.old_blobs.push_back(blob(parent));
    change.new_blob = blob(parents);
    change.unmerged = fields.back() == "U";
    change.path = output.read_until('\0').value_or("");
  }
  output.finish();
  return changes;
}

FileChanges changes_between(const Repository& repository, const std::optional<std::string>& from,
                            const std::string& to) {
  return run_diff(repository, "diff-tree", {from ? *from : empty_tree(repository), to, "--"});
}

FileChanges staged_changes(const Repository& repository, const std::vector<std::string>& parents) {
  const auto against = [&](const std::string& base) {
    return run_diff(repository, "diff-index", {"--cached", "--ita-invisible-in-index", base, "--"});
  };
  FileChanges changes = against(parents.empty() ? empty_tree(repository) : parents.front());
  for (size_t parent = 1; parent < parents.size(); ++parent) {
    const FileChanges others = against(parents[parent]);
    for (FileChange& change : changes) {
      const auto other = std::ranges::lower_bound(others, change.path, {}, &FileChange::path);
      if (other != others.end() && other->path == change.path)
        change.old_blobs.push_back(other->old_blobs.front());
    }
    std::erase_if(changes, [&](const FileChange& change) { return change.old_blobs.size() <= parent; });
  }
  return changes;
}

FileChanges changes_on_disk(const Repository& repository, const std::string& commit) {
  // Both walk the whole tree, so they run side by side.
  GitProcess untracked(repository.location(),
                       {"ls-files", "-z", "--others", "--exclude-standard", "--full-name", "--", ":/"}, "");
  Arguments arguments = without_filters(repository);
  std::ranges::move(raw_diff("diff-index", {commit.empty() ? empty_tree(repository) : commit, "--"}),
                    std::back_inserter(arguments));
  GitProcess tracked(repository.location(), arguments, "");
  FileChanges changes = read_changes(tracked);
  while (const auto path = untracked.read_until('\0')) changes.push_back({std::string(*path), {""}});
  untracked.finish();
  // A file that is only gone from git's index is in both lists.
  std::ranges::stable_sort(changes, {}, &FileChange::path);
  changes.erase(std::ranges::unique(changes, {}, &FileChange::path).begin(), changes.end());
  for (FileChange& change : changes) change = {std::move(change.path), std::move(change.old_blobs)};
  return changes;
}

ChangeStream::ChangeStream(const Repository& repository, const std::vector<std::string>& lines)
    : process_(repository.location(), raw_diff("diff-tree", {"--stdin", "--always", "--root", "-c"}),
               fmt::format("{}\n", fmt::join(lines, "\n"))) {}

FileChanges ChangeStream::next() {
  if (!std::exchange(started_, true)) read_changes(process_);
  return read_changes(process_);
}

}  // namespace dejabug
