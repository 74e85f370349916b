#pragma once

#include <filesystem>
#include <string_view>

namespace dejabug {

// Writes beside the file and renames, so that a crash or a full disk leaves the old content whole.
void replace_file(const std::filesystem::path& path, std::string_view content);

// An exclusive lock that ends with this object or its process, however that ends.
class FileLock {
 public:
  // Creates the file and its folder if need be. Says so if it has to wait.
  explicit FileLock(const std::filesystem::path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False where the folder cannot be written.
  bool held() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

}  // namespace dejabug
