#pragma once

#include <functional>
#include <memory>

#include "base/files.h"
#include "git/repository.h"
#include "index/records.h"

namespace dejabug {

// Differs between builds that would store different records. The build derives it from the sources.
extern const char* const kIndexFormat;

// The index's store, locked against other writers. Where the repository is read-only, a copy in memory.
struct IndexFile {
  explicit IndexFile(const Repository& repository, Patience patience = Patience::Wait);

  // Lets other processes at the store, if it can be shared.
  void finish_writing() {
    if (!records->is_exclusive()) lock.reset();
  }

  std::unique_ptr<FileLock> lock;
  std::unique_ptr<Records> records;
};

// Runs `work`; if it finds the index damaged, deletes the index and runs it once more.
void with_repair(const Repository& repository, const std::function<void()>& work);

}  // namespace dejabug
