#pragma once

#include <string>
#include <vector>

#include "base/cache.h"
#include "changes/sources.h"
#include "history/ancestry.h"

namespace dejabug {

// Loads the code of versions that the index knows only by their hash. Thread-safe.
class VersionReader {
 public:
  explicit VersionReader(Sources& sources) : sources_(sources) {}

  // Null if no commit of `ancestry` left it, or its file is missing.
  FunctionPointer code(const Ancestry& ancestry, uint32_t version);
  // As `code`, from a file that is known to hold the version.
  FunctionPointer code_in(const History& history, uint32_t version, const std::string& commit,
                          std::string_view path);
  // Each instance of the version in the file `object`.
  std::vector<PlacedFunction> instances(const History& history, uint32_t version, const std::string& object,
                                        std::string_view path);

 private:
  struct Loaded {
    FunctionPointer function;
    size_t bytes() const { return function ? function->bytes() : 64; }
  };

  Sources& sources_;
  Cache<Loaded> loaded_{128 << 20};
};

}  // namespace dejabug
