#pragma once

#include <absl/container/flat_hash_set.h>

#include <map>
#include <memory>
#include <string>

#include "base/cache.h"
#include "changes/file_kinds.h"
#include "git/repository.h"
#include "syntax/source_file.h"

namespace dejabug {

constexpr std::string_view kMissingBlob = "its content is not in this clone";

constexpr std::string_view kGenerated = "it is generated";

// Something that was not examined.
struct Skipped {
  std::string path;
  std::string reason;
};

// On standard error, for output that has no place for them.
void notice_skipped(const std::vector<Skipped>& skipped);

// The repository's source files and their functions. It remembers recent files and members, so a walk
// reads each blob and parses each member about once. Thread-safe.
class Sources {
 public:
  Sources(Repository& repository, const Settings& settings)
      : repository_(repository), settings_(settings), kinds_(settings) {}

  Repository& repository() const { return repository_; }
  const Settings& settings() const { return settings_; }
  // For the index, which holds every commit and so cannot go by the attributes of one. See also Snapshot.
  const FileKinds& kinds() const { return kinds_; }

  // `object` is a blob's hash, or `COMMIT:PATH` with a whole hash.
  std::shared_ptr<const SourceFile> file(const std::string& object, const Language& language);

  // As it is stored. Nothing if it is missing or too large.
  std::optional<std::string> bytes(const std::string& object);

  // A walk through history gains from remembering much. A server, which sees one edit after another, would
  // only grow. Not thread-safe.
  enum class Memory : uint8_t { Large, Small };
  void set_memory(Memory memory);

  // Gives an object's name to content that git does not have, such as an editor's. Not thread-safe.
  std::string add_draft(const std::string& content);
  // Call it once for each `add_draft`.
  void forget_draft(const std::string& object);

  // Git exits when it is asked for a blob that a partial clone lacks, so knowing them saves a process for
  // each. Not thread-safe.
  void assume_missing(const std::vector<std::string>& blobs) { missing_ = {blobs.begin(), blobs.end()}; }

  // Adds the member's functions, at their places in the file.
  void extract(const SourceFile& file, const Member& member, Extraction& into);

  // At least the functions whose text holds `word`; all of them if it is empty.
  Extraction functions(const SourceFile& file, std::string_view word = {});

 private:
  static constexpr size_t kFileCacheBytes = 96 << 20;
  static constexpr size_t kMemberCacheBytes = 128 << 20;
  static constexpr size_t kPieceCacheBytes = 64 << 20;

  SourceFile load(const std::string& object, const Language& language);

  Repository& repository_;
  const Settings& settings_;
  FileKinds kinds_;
  std::multimap<std::string, std::string> drafts_;
  absl::flat_hash_set<std::string> missing_;
  Cache<SourceFile> files_{kFileCacheBytes};
  Cache<Extraction> members_{kMemberCacheBytes};
  PieceCache pieces_{kPieceCacheBytes};
};

}  // namespace dejabug
