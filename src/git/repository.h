#pragma once

#include <tbb/concurrent_queue.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "git/process.h"

namespace dejabug {

struct GitObject {
  std::string id;
  size_t size = 0;
  std::string content;  // Empty if it was larger than asked for.
};

struct CommitInfo {
  std::string id;
  std::vector<std::string> parents;
  int64_t time = 0;  // Of the committer.
  int64_t author_time = 0;
  std::string message;  // UTF-8, where git knows how to convert it.

  std::string_view subject() const { return std::string_view(message).substr(0, message.find('\n')); }
};

struct TreeEntry {
  std::string path;
  std::string blob;
};

// The repository around the working directory. Thread-safe.
class Repository {
 public:
  // Throws Error outside a repository.
  Repository();
  // The repository whose work tree holds `folder`, or null. The functions below the class do not follow it
  // there.
  static std::unique_ptr<Repository> around(const std::filesystem::path& folder);

  const std::filesystem::path& common_dir() const { return common_dir_; }
  // Empty in a bare repository.
  const std::filesystem::path& work_tree() const { return work_tree_; }
  std::filesystem::path state_dir() const { return common_dir_ / "dejabug"; }

  // `name` is any of git's spellings of an object. Nothing if it is missing.
  std::optional<GitObject> read(std::string_view name, size_t max_bytes);

  // The commit's whole hash. `resolve` throws Error where `find_commit` returns nothing.
  std::optional<std::string> find_commit(std::string_view revision);
  std::string resolve(std::string_view revision);

  // HEAD, if it exists, and the branches being merged into it.
  std::vector<std::string> pending_parents();
  // The commits at which a shallow clone's history is cut.
  std::vector<std::string> shallow_commits() const;

 private:
  Repository(std::filesystem::path folder, std::string_view locations);

  std::filesystem::path folder_;
  std::filesystem::path common_dir_;
  std::filesystem::path git_dir_;
  std::filesystem::path work_tree_;
  tbb::concurrent_queue<std::unique_ptr<GitProcess>> idle_readers_;
};

// What `tips` reach and `known` do not, parents first.
std::vector<CommitInfo> list_commits(const std::vector<std::string>& tips,
                                     const std::vector<std::string>& known);

// Just these commits, in this order, leaving out any that no longer exist.
std::vector<CommitInfo> describe_commits(const std::vector<std::string>& ids);

// Fills in commits that have only their id.
void describe_in_place(const std::vector<CommitInfo*>& commits);

// The regular files of a commit.
std::vector<TreeEntry> list_tree(const std::string& commit, const std::filesystem::path& folder = ".");

// Each reads what git prints for the functions above.
std::vector<CommitInfo> read_commits(GitOutput& output);
std::vector<TreeEntry> read_tree(GitOutput& output);

}  // namespace dejabug
