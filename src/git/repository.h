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

// The only way to git. A process may hold any number of them. Thread-safe.
class Repository {
 public:
  // The one that git would use here, also inside a hook. Both throw Error outside a repository.
  Repository();
  explicit Repository(const std::filesystem::path& folder);
  // The repository whose work tree holds `folder`, or null.
  static std::unique_ptr<Repository> around(const std::filesystem::path& folder);

  // The name of its folder, for people.
  std::string name() const;
  const std::filesystem::path& common_dir() const { return common_dir_; }
  // Empty in a bare repository.
  const std::filesystem::path& work_tree() const { return work_tree_; }
  std::filesystem::path state_dir() const { return common_dir_ / "dejabug"; }

  // A path from the working directory, as one from the root; empty for the root. Throws Error if it is
  // outside.
  std::string path_from_root(const std::string& path) const;

  // `name` is any of git's spellings of an object. Nothing if it is missing.
  std::optional<GitObject> read(std::string_view name, size_t max_bytes);

  // The commit's whole hash. `resolve` throws Error where `find_commit` returns nothing.
  std::optional<std::string> find_commit(std::string_view revision);
  std::string resolve(std::string_view revision);

  // Throws Error if the two revisions have no common ancestor.
  std::string merge_base(std::string_view one, std::string_view other);

  // HEAD, if it exists, and the branches being merged into it.
  std::vector<std::string> pending_parents();
  bool is_shallow() const { return std::filesystem::exists(common_dir_ / "shallow"); }
  // The lines of info/grafts: a commit, and the parents that git takes it to have.
  std::vector<std::string> grafts() const;
  // The commits whose parents a shallow clone or a graft cuts off.
  std::vector<std::string> boundary_commits() const;

  // Whether it was cloned with --filter, and so may lack objects.
  bool is_partial() const;
  // Changes when a fetch or a repack does.
  uint64_t packs_digest() const;
  // What `tips` reach, `known` do not, and this clone lacks.
  std::vector<std::string> missing_objects(const std::vector<std::string>& tips,
                                           const std::vector<std::string>& known) const;
  // How many of the objects are here.
  size_t count_present(const std::vector<std::string>& ids) const;

  // The commits that branches, tags, reflogs and work trees reach.
  std::vector<std::string> reachable_commits() const;

  // What `tips` reach and `known` do not, parents first.
  std::vector<CommitInfo> list_commits(const std::vector<std::string>& tips,
                                       const std::vector<std::string>& known) const;
  // Just these commits, in this order, leaving out any that no longer exist.
  std::vector<CommitInfo> describe_commits(const std::vector<std::string>& ids) const;
  // Fills in commits that have only their id.
  void describe(const std::vector<CommitInfo*>& commits) const;

  // The regular files of a commit.
  std::vector<TreeEntry> list_tree(const std::string& commit) const;
  // The files under the folder that it was opened at, which git tracks or does not ignore, relative to that.
  std::vector<std::string> list_work_tree() const;

  // For the rest of this folder, and for commands that only one caller needs. `run` gives git's whole output
  // and throws Error if it fails; `try_run` then gives nothing.
  const GitLocation& location() const { return location_; }
  std::string run(const Arguments& arguments, std::string_view input = "") const;
  std::optional<std::string> try_run(const Arguments& arguments) const;

 private:
  struct Unlocated {};
  Repository(GitLocation location, Unlocated /*tag*/) : location_(std::move(location)) {}
  void locate(std::string_view answer);

  GitLocation location_;
  std::filesystem::path common_dir_;
  std::filesystem::path git_dir_;
  std::filesystem::path work_tree_;
  tbb::concurrent_queue<std::unique_ptr<GitProcess>> idle_readers_;
};

// Each reads what git prints for the functions above.
std::vector<CommitInfo> read_commits(GitOutput& output);
std::vector<TreeEntry> read_tree(GitOutput& output);

}  // namespace dejabug
