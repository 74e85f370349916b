#pragma once

#include <optional>
#include <string>

#include "changes/snapshot.h"
#include "detect/findings.h"
#include "detect/portability.h"
#include "history/version_reader.h"
#include "index/knowledge.h"

namespace dejabug {

// Finds clones that still hold code which a change edits elsewhere. Thread-safe.
class CopyFinder {
 public:
  // `base` is the commit that the change is made on. The arguments must outlive this object.
  CopyFinder(const Knowledge& knowledge, VersionReader& versions, Sources& sources,
             const Changeset& changeset, std::string base);

  // The finding's place lacks its `object`.
  std::optional<Finding> find(const FunctionChange& change) const;

 private:
  std::vector<uint32_t> candidates(const FunctionChange& change, const std::vector<Edit>& edits,
                                   double least_similarity) const;
  double breadth_around(const FunctionChange& change) const;
  std::vector<Place> places_of(uint32_t version) const;

  const Knowledge& knowledge_;
  const History& history_;
  VersionReader& versions_;
  const Changeset& changeset_;
  std::string base_;
  Snapshot snapshot_;
  Portability portability_;
  double functions_ = 0;  // Whose behaviour the changeset adds or changes.
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, double> same_edits_;
};

}  // namespace dejabug
