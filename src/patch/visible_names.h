// What a function can see, judged from what its file and its headers already declare or use.
//
// Nothing is compiled, so a name counts only on evidence: a name that is merely likely to be there costs the
// user a broken build, and one that is left out only an edit by hand.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/cache.h"
#include "changes/snapshot.h"
#include "patch/suggestion.h"

namespace dejabug {

// Thread-safe. The snapshot must outlive it.
class VisibleNames {
 public:
  explicit VisibleNames(const Snapshot& files) : files_(files) {}

  // Whether the function at `path` has all that the suggestion needs. `witnesses` are files that hold the
  // edit already, and so prove that the members which it uses exist.
  bool allow(const Suggestion& suggestion, const std::string& path, const PlacedFunction& function,
             const std::vector<std::shared_ptr<const SourceFile>>& witnesses);

  // A file's mentions by name.
  struct Names {
    std::shared_ptr<const SourceFile> file;
    std::multimap<std::string_view, Mention> mentions;
    Conditionals conditionals;

    size_t bytes() const { return file->bytes() + (mentions.size() * 2 * sizeof(Mention)); }
  };
  using NamesPointer = std::shared_ptr<const Names>;

  // The headers that a file includes, directly or not, wherever `offset` is compiled.
  struct Headers {
    std::vector<NamesPointer> own;
    std::set<std::string> others;  // By name, as the project does not have them.
  };

 private:
  NamesPointer names_of(const std::shared_ptr<const SourceFile>& file);
  Headers headers_of(const std::string& path, const NamesPointer& names, uint32_t offset);

  const Snapshot& files_;
  Cache<Names> names_{64 << 20};
};

}  // namespace dejabug
