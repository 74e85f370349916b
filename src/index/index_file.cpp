#include "index/index_file.h"

#include "base/bytes.h"
#include "base/progress.h"

namespace dejabug {
namespace {

std::filesystem::path index_path(const Repository& repository) {
  return repository.state_dir() / "index.sqlite";
}

}  // namespace

IndexFile::IndexFile(const Repository& repository, Patience patience)
    : lock(std::make_unique<FileLock>(repository.state_dir() / "lock", patience)) {
  if (lock->held()) {
    records = std::make_unique<Records>(index_path(repository));
  } else {
    notice(fmt::format("cannot write to or lock {}, so what this run learns is not kept",
                       repository.state_dir().string()));
    records = Records::copy_of(index_path(repository));
  }
}

void with_repair(const Repository& repository, const std::function<void()>& work) {
  try {
    work();
    return;
  } catch (const Damaged& damage) {
    const FileLock lock(repository.state_dir() / "lock");
    if (!lock.held())
      throw Error("the index is damaged ({}) and read-only; delete {}", damage.what(),
                  index_path(repository).string());
    notice(fmt::format("the index is damaged ({}); rebuilding it", damage.what()));
    Records::remove(index_path(repository));
  }
  work();
}

}  // namespace dejabug
