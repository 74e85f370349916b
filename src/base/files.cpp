#include "base/files.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"

namespace dejabug {

void replace_file(const std::filesystem::path& path, std::string_view content,
                  std::optional<std::filesystem::perms> mode) {
  const std::string draft = fmt::format("{}.{}.new", path.string(), getpid());
  std::remove(draft.c_str());  // A killed run may have had this process number.
  FILE* file = std::fopen(draft.c_str(), "wxe");
  bool written = file != nullptr && std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                 std::fflush(file) == 0 && (!mode || fchmod(fileno(file), static_cast<mode_t>(*mode)) == 0) &&
                 fsync(fileno(file)) == 0;
  if (file != nullptr) written &= std::fclose(file) == 0;
  if (written && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  std::remove(draft.c_str());
  throw Error("cannot write {}: {}", path.string(), std::strerror(cause));
}

bool is_on_network(const std::filesystem::path& folder) {
  // FUSE covers sshfs, and the folders that a virtual machine shares with its host.
  constexpr std::array<uint32_t, 9> kTypes = {NFS_SUPER_MAGIC,  SMB_SUPER_MAGIC,  CIFS_SUPER_MAGIC,
                                              SMB2_SUPER_MAGIC, CEPH_SUPER_MAGIC, AFS_SUPER_MAGIC,
                                              AFS_FS_MAGIC,     V9FS_MAGIC,       FUSE_SUPER_MAGIC};
  struct statfs status{};
  return statfs(folder.c_str(), &status) == 0 &&
         std::ranges::find(kTypes, static_cast<uint32_t>(status.f_type)) != kTypes.end();
}

FileLock::FileLock(const std::filesystem::path& path, Patience patience) {
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  constexpr int kQuietTries = 200;
  for (int tries = 0; held() && flock(descriptor_, LOCK_EX | LOCK_NB) != 0; ++tries) {
    if (errno != EWOULDBLOCK) {
      close(std::exchange(descriptor_, -1));
      return;
    }
    if (tries == kQuietTries && patience == Patience::GiveUp) {
      close(descriptor_);
      throw Busy();
    }
    if (tries == kQuietTries) notice("waiting for another run to finish updating the index");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

FileLock::~FileLock() {
  if (held()) close(descriptor_);
}

}  // namespace dejabug
