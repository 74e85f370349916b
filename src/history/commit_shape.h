#pragma once

#include <cstdint>

#include "changes/changeset.h"

namespace dejabug {

// What a commit's diff says about its purpose. Counts leave out tests, and stop at 65,535.
struct CommitShape {
  enum Flag : uint32_t {
    kTouchesTests = 1,
    kChangesData = 2,
    kLogsFix = 4,        // It adds an entry about a fix to a change log.
    kLogsFeature = 8,    // It adds an entry of another kind.
    kBoundary = 16,      // History is cut here, so its diff is the whole tree.
    kLogsAdvisory = 32,  // Its entry in a change log names a security advisory.
    kOnlyExamples = 64,  // Or build scripts.
    kOnlyProse = 128,    // It only rewords sentences in strings.
    kOnlyRenames = 256,  // It renames something that it declares, and only follows that elsewhere.
  };

  uint16_t edited_functions = 0;  // Whose behaviour may have changed.
  uint16_t added_functions = 0;
  uint16_t removed_functions = 0;
  uint16_t added_files = 0;
  uint16_t added_statements = 0;
  uint16_t removed_statements = 0;
  uint32_t flags = 0;

  bool has(Flag flag) const { return (flags & flag) != 0; }
};

CommitShape shape_of(const Changeset& changeset, const Sources& sources);

}  // namespace dejabug
