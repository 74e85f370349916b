#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace dejabug {

enum class RecordKind : uint8_t {
  Catalog = 1,
  Segment,
  FixEntry,
  Postings,
  Fingerprints,
  MissingBlobs,
  HeldTerms,
  TweakTerms
};

// Byte strings by kind and number, in one SQLite file. Each carries a checksum of its key and bytes, since
// SQLite does not notice altered content. Reads see one snapshot, whatever other processes write.
// Throws Damaged where the file is not as written, and Error where the system fails. Thread-safe.
class Records {
 public:
  // An empty path gives a store in memory.
  explicit Records(std::filesystem::path path);
  Records(const Records&) = delete;
  Records& operator=(const Records&) = delete;
  ~Records();

  // A copy in memory of a store that may not be written to; empty if it cannot be read.
  static std::unique_ptr<Records> copy_of(const std::filesystem::path& path);
  static void remove(const std::filesystem::path& path);

  // Processes share a store through memory that is mapped from a file. Where that cannot work, as on a
  // network, this one has the store to itself, and the others must wait until it is closed.
  bool is_exclusive() const { return exclusive_; }

  // The view lasts only for the call. Returns whether the record exists.
  bool visit(RecordKind kind, uint64_t number, const std::function<void(std::string_view)>& visitor);
  // For a record that must exist.
  std::string get(RecordKind kind, uint64_t number);

  // Writes become visible to others, all or none, at `commit`. Hold the index's lock around them.
  void put(RecordKind kind, uint64_t number, std::string_view bytes);
  void erase(RecordKind kind, uint64_t number);
  // Also gives the space back, and so commits.
  void clear();
  void commit();

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  // Returns SQLite's status.
  int open();
  int check(int status);
  void execute(const char* sql);
  Statement prepare(const char* sql);

  std::filesystem::path path_;
  bool exclusive_;
  std::mutex mutex_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  Statement select_;
  Statement insert_;
};

std::string compress(std::string_view bytes);
std::string decompress(std::string_view compressed);

}  // namespace dejabug
