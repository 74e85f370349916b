#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace dejabug {

// Writes beside the file and renames, so that a crash or a full disk leaves the old content whole.
void replace_file(const std::filesystem::path& path, std::string_view content,
                  std::optional<std::filesystem::perms> mode = std::nullopt);

// Whether other machines may use the folder at the same time, as over NFS or SMB.
bool is_on_network(const std::filesystem::path& folder);

// Thrown in place of a long wait, where the caller asked not to have one.
class Busy : public std::exception {};

enum class Patience : unsigned char { Wait, GiveUp };

// An exclusive lock that ends with this object or its process, however that ends.
class FileLock {
 public:
  // Creates the file and its folder if need be. Says so if it has to wait.
  explicit FileLock(const std::filesystem::path& path, Patience patience = Patience::Wait);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False where the folder cannot be written, or its file system has no locks.
  bool held() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

}  // namespace dejabug
