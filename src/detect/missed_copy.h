// Finds the other places in the tree that have the old code of an edit, or the same gap.
//
// Reading a function costs about a millisecond, and looking up who holds a statement a few microseconds. So
// the holders of the edit's statements and names are ranked first, by how much rare code they share with
// it, and only the best are read.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "detect/clues.h"
#include "history/version_reader.h"

namespace dejabug {

// Thread-safe. The arguments must outlive it.
class CopyFinder {
 public:
  // Gets the latest candidates, and says whether to read further functions.
  using WantsMore = std::function<bool(std::span<Candidate> latest)>;
  // With `AlsoHidden`, functions that the change edits in the same way are candidates too, as they were.
  enum class Targets : uint8_t { Real, AlsoHidden };

  // `base` is the commit that the change is made on.
  CopyFinder(const Scene& scene, VersionReader& versions, const std::string& base,
             Targets targets = Targets::Real)
      : scene_(scene), versions_(versions), base_(base), targets_(targets) {}

  std::vector<Candidate> find(const FunctionChange& change, const WantsMore& wants_more) const;

 private:
  // Returns whether it had to read a function.
  bool examine(const std::shared_ptr<const Precedent>& precedent, uint32_t version,
               std::vector<Candidate>& found) const;
  void add_candidates(const std::shared_ptr<const Precedent>& precedent, Target target,
                      std::vector<Candidate>& found) const;

  const Scene& scene_;
  VersionReader& versions_;
  const std::string& base_;
  Targets targets_;
};

}  // namespace dejabug
