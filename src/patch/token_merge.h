// Makes a source's edits in a target as a three-way merge of tokens: a token that the edit did not change
// stays as the target has it, and so does the text around it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "match/matcher.h"

namespace dejabug {

// Statements that an edit removed and added, and the target's statements that stand for the removed ones.
struct Replacement {
  Range removed;
  Range added;
  Range target;
};

struct Merged {
  // A token of the result: one of the target's, or else one of the source's new version.
  struct Origin {
    uint32_t token;
    bool is_added;
  };

  std::string text;
  std::vector<Origin> origins;
};

// `replacements` are in order and apart. `aligned` maps statements of the old version to the target's.
// Nothing if a name is uncertain, or if the target has a remark or other code in what the edit removes.
std::optional<Merged> merge_tokens(const EditedFunction& source, const Function& target,
                                   std::span<const Replacement> replacements,
                                   const std::map<uint32_t, uint32_t>& aligned);

}  // namespace dejabug
