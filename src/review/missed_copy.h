#pragma once

#include <optional>
#include <string>

#include "base/cache.h"
#include "review/findings.h"
#include "review/knowledge.h"

namespace dejabug {

// Loads the code of versions that the index knows only by their hash. Thread-safe.
class VersionReader {
 public:
  explicit VersionReader(Sources& sources) : sources_(sources) {}

  // Null if no commit of `ancestry` left it, or its file is missing.
  FunctionPointer code(const Ancestry& ancestry, uint32_t version);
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

// Finds clones that still hold code which a change edits elsewhere. Thread-safe.
class CopyFinder {
 public:
  // `base` is the commit that the change is made on. The arguments must outlive this object.
  CopyFinder(const Knowledge& knowledge, VersionReader& versions, Sources& sources,
             const Changeset& changeset, std::string base);

  // The finding's place lacks its `object`.
  std::optional<Finding> find(const FunctionChange& change) const;

 private:
  std::vector<Edit> portable_edits(const FunctionChange& change) const;
  bool is_rename(const FunctionChange& change, const Edit& edit) const;
  std::vector<uint32_t> candidates(const FunctionChange& change, const std::vector<Edit>& edits) const;
  std::vector<Place> places_of(uint32_t version) const;

  const Knowledge& knowledge_;
  const History& history_;
  VersionReader& versions_;
  Sources& sources_;
  const Changeset& changeset_;
  std::string base_;
  size_t edited_functions_ = 0;
};

// The new content of a file that the changeset touches: empty if deleted, null if untouched.
const std::string* new_blob(const Changeset& changeset, std::string_view path);

}  // namespace dejabug
