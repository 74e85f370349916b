#pragma once

#include <string>

#include "app/check.h"
#include "opensearch/store_writer.h"

namespace dejabug {

struct Pushed {
  size_t added = 0;
  size_t removed = 0;
  size_t kept = 0;
  bool behind = false;  // The store has a push from a later commit, so this one changed nothing.
};

enum class Rewind : uint8_t { Refuse, Allow };

// Makes the store hold, under `name`, just the fixes that HEAD reaches and the changes that induced them.
Pushed push(Project& project, StoreWriter& store, const std::string& name, Rewind rewind);

Pushed remove_repository(StoreWriter& store, const std::string& name);

}  // namespace dejabug
