#include "index/records.h"

#include <sqlite3.h>
#include <zstd.h>

#include "base/bytes.h"
#include "base/files.h"
#include "base/hash.h"

namespace dejabug {
namespace {

constexpr int kBusyMilliseconds = 60'000;

int64_t key_of(RecordKind kind, uint64_t number) {
  return static_cast<int64_t>((static_cast<uint64_t>(kind) << 56) | (number & ((uint64_t{1} << 56) - 1)));
}

}  // namespace

Records::Records(std::filesystem::path path)
    : path_(std::move(path)),
      exclusive_(is_on_network(path_.parent_path())),
      database_(nullptr, sqlite3_close_v2),
      select_(nullptr, sqlite3_finalize),
      insert_(nullptr, sqlite3_finalize) {
  int status = open();
  if (!exclusive_ && (status == SQLITE_IOERR || status == SQLITE_CANTOPEN || status == SQLITE_READONLY)) {
    exclusive_ = true;
    status = open();
  }
  check(status);
  select_ = prepare("SELECT checksum, bytes FROM records WHERE key = ?");
  insert_ = prepare("INSERT OR REPLACE INTO records VALUES (?, ?, ?)");
}

Records::~Records() = default;

int Records::open() {
  database_.reset();
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(path_.empty() ? ":memory:" : path_.c_str(), &opened,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(opened);
  if (status != SQLITE_OK) return status;
  sqlite3_busy_timeout(opened, kBusyMilliseconds);
  const std::string setup = fmt::format(
      "PRAGMA locking_mode = {}; PRAGMA page_size = 16384;"
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF;"
      "PRAGMA cell_size_check = ON;"
      "CREATE TABLE IF NOT EXISTS records(key INTEGER PRIMARY KEY, checksum INTEGER, bytes BLOB); BEGIN",
      exclusive_ ? "EXCLUSIVE" : "NORMAL");
  return sqlite3_exec(opened, setup.c_str(), nullptr, nullptr, nullptr);
}

std::unique_ptr<Records> Records::copy_of(const std::filesystem::path& path) {
  auto copy = std::make_unique<Records>("");
  sqlite3* source = nullptr;
  sqlite3_open_v2(path.c_str(), &source, SQLITE_OPEN_READONLY, "unix-none");
  const std::unique_ptr<sqlite3, int (*)(sqlite3*)> owner(source, sqlite3_close_v2);
  sqlite3_exec(source, "PRAGMA locking_mode = EXCLUSIVE", nullptr, nullptr, nullptr);
  copy->execute("COMMIT");
  if (sqlite3_backup* backup = sqlite3_backup_init(copy->database_.get(), "main", source, "main")) {
    sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
  }
  copy->execute("BEGIN");
  return copy;
}

void Records::remove(const std::filesystem::path& path) {
  for (const char* suffix : {"-wal", "-shm", ""}) std::filesystem::remove(path.string() + suffix);
}

int Records::check(int status) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return status;
  const char* cause = sqlite3_errmsg(database_.get());
  // Our statements are fixed, so a plain error means that the schema was altered.
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR ||
      status == SQLITE_CONSTRAINT || status == SQLITE_TOOBIG) {
    throw Damaged("{}", cause);
  }
  throw Error("cannot use the index {}: {}", path_.string(), cause);
}

void Records::execute(const char* sql) {
  check(sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr));
}

Records::Statement Records::prepare(const char* sql) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr));
  return {statement, sqlite3_finalize};
}

bool Records::visit(RecordKind kind, uint64_t number, const std::function<void(std::string_view)>& visitor) {
  const std::scoped_lock lock(mutex_);
  const Statement query(select_.get(), sqlite3_reset);
  const int64_t key = key_of(kind, number);
  sqlite3_bind_int64(query.get(), 1, key);
  if (check(sqlite3_step(query.get())) == SQLITE_DONE) return false;
  const auto* data = static_cast<const char*>(sqlite3_column_blob(query.get(), 1));
  const std::string_view bytes(data, sqlite3_column_bytes(query.get(), 1));
  if (hash_bytes(bytes, key) != static_cast<uint64_t>(sqlite3_column_int64(query.get(), 0))) {
    throw Damaged("a record does not match its checksum");
  }
  visitor(bytes);
  return true;
}

std::string Records::get(RecordKind kind, uint64_t number) {
  std::string bytes;
  if (!visit(kind, number, [&](std::string_view found) { bytes = found; }))
    throw Damaged("a record is missing");
  return bytes;
}

void Records::put(RecordKind kind, uint64_t number, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  const Statement query(insert_.get(), sqlite3_reset);
  const int64_t key = key_of(kind, number);
  sqlite3_bind_int64(query.get(), 1, key);
  sqlite3_bind_int64(query.get(), 2, static_cast<int64_t>(hash_bytes(bytes, key)));
  check(sqlite3_bind_blob64(query.get(), 3, bytes.data(), bytes.size(), SQLITE_STATIC));
  check(sqlite3_step(query.get()));
}

void Records::erase(RecordKind kind, uint64_t number) {
  const std::scoped_lock lock(mutex_);
  execute(fmt::format("DELETE FROM records WHERE key = {}", key_of(kind, number)).c_str());
}

void Records::clear() {
  const std::scoped_lock lock(mutex_);
  execute("DELETE FROM records; COMMIT; VACUUM; BEGIN");
}

void Records::commit() {
  const std::scoped_lock lock(mutex_);
  // The read starts the next snapshot now, while the caller still holds the index's lock.
  execute("COMMIT; BEGIN; SELECT 1 FROM records LIMIT 1");
}

std::string compress(std::string_view bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                ZSTD_freeCCtx);
  std::string compressed(ZSTD_compressBound(bytes.size()), '\0');
  compressed.resize(
      ZSTD_compressCCtx(context.get(), compressed.data(), compressed.size(), bytes.data(), bytes.size(), 3));
  return compressed;
}

std::string decompress(std::string_view compressed) {
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                                ZSTD_freeDCtx);
  constexpr uint64_t kLargestRecord = uint64_t{1} << 30;
  const uint64_t size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
  std::string bytes(size < kLargestRecord ? size : 0, '\0');
  if (ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), compressed.data(), compressed.size()) !=
      size) {
    throw Damaged("a record does not decompress");
  }
  return bytes;
}

}  // namespace dejabug
