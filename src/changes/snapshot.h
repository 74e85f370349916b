#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "changes/sources.h"
#include "git/file_changes.h"

namespace dejabug {

// The files of a commit once some changes are made to it. Thread-safe. The arguments must outlive it.
class Snapshot {
 public:
  // `base` is empty before the first commit. `changes` are sorted by path.
  Snapshot(Sources& sources, const std::string& base, const FileChanges& changes)
      : sources_(sources),
        base_(base),
        changes_(changes),
        kinds_(sources.settings(), [this](const std::string& path) { return text(path); }) {}

  // Null if it is absent, unusable or in another language.
  std::shared_ptr<const SourceFile> file(const std::string& path) const;
  bool defines(const std::string& path, std::string_view function) const;
  // By path.
  std::vector<TreeEntry> entries() const;
  // The files whose path ends with these whole parts, such as `sys/queue.h`.
  std::vector<std::string> paths_ending(const std::string& parts) const;

  // Of any file; empty if it is absent.
  std::string text(const std::string& path) const;

  // Git's name for the file's content; empty if it is surely absent.
  std::string object_of(const std::string& path) const;

  const std::string& base() const { return base_; }
  const FileChanges& changes() const { return changes_; }
  Sources& sources() const { return sources_; }
  // They follow the snapshot's own `.gitattributes` files.
  const FileKinds& kinds() const { return kinds_; }

 private:
  Sources& sources_;
  const std::string& base_;
  const FileChanges& changes_;
  FileKinds kinds_;
  mutable std::once_flag listed_;
  mutable std::multimap<std::string, std::string> paths_;  // By file name.
};

}  // namespace dejabug
