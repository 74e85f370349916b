#pragma once

#include <string>
#include <vector>

#include "git/file_changes.h"
#include "upstream/piece.h"
#include "upstream/tree.h"

namespace dejabug {

// A change that is looked for in other code.
struct UpstreamFix {
  CommitInfo commit;                    // A plain diff has no id, and its file's name for a message.
  std::vector<std::string> advisories;  // Such as CVE-2024-31227.
  std::vector<Piece> pieces;    // Of the product's code; of examples or tests only where there is none.
  std::vector<Skipped> unread;  // The product's files that give no pieces.

  bool is_by_message = false;  // The index saw it change nothing. Then only the product is read.

  bool is_for_security() const;
};

// `files` are what the commit changed against its first parent.
void read_pieces(UpstreamFix& fix, Sources& sources, const FileChanges& files);

// Keeps the pieces that say most about the product.
void keep_telling_pieces(UpstreamFix& fix, const FileKinds& kinds);

}  // namespace dejabug
