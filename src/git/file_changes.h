#pragma once

#include <optional>
#include <string>
#include <vector>

#include "git/repository.h"

namespace dejabug {

// A blob is empty where the path is absent, or is not a regular file. Renames are left to the comparison of
// functions, so that no git setting can change a result.
struct FileChange {
  std::string path;
  std::vector<std::string> old_blobs;  // One for each parent; a root commit has one that is empty.
  std::string new_blob;
  bool unmerged = false;
};

using FileChanges = std::vector<FileChange>;

// Reads a raw diff. Stops after the header of the next commit, or at the end.
FileChanges read_changes(GitOutput& output);

// Without `from`, everything in `to` is new.
FileChanges changes_between(const Repository& repository, const std::optional<std::string>& from,
                            const std::string& to);

// What is staged and differs from all of `parents`.
FileChanges staged_changes(const Repository& repository, const std::vector<std::string>& parents);

// The files on disk that may differ from the commit, and those that git neither tracks nor ignores; by path.
// Their `new_blob` is left empty. `commit` is empty before the first.
FileChanges changes_on_disk(const Repository& repository, const std::string& commit);

// The changes of many commits from one git process. Of a merge, the files that differ from all parents; but a
// line "MERGE PARENT" gives those that differ from that one.
class ChangeStream {
 public:
  ChangeStream(const Repository& repository, const std::vector<std::string>& lines);

  // Call once for each line, in order.
  FileChanges next();

 private:
  GitProcess process_;
  bool started_ = false;
};

}  // namespace dejabug
