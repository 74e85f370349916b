// Finds the code in a tree that a piece of a fix is about, wherever it has moved.
//
// The code that looks most like the piece may be a twin: another function, which upstream has as well and the
// fix left alone. So the match must hold both ways. Upstream's own file is searched for the code that was
// found, and if another part of it fits better than the piece does, the next candidate is tried.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "upstream/reading.h"

namespace dejabug {

// Upstream's files just before one fix. Not thread-safe.
class FilesBefore {
 public:
  // Of a patch file, nothing is known.
  FilesBefore() = default;
  FilesBefore(Sources& sources, std::string commit) : sources_(&sources), commit_(std::move(commit)) {}

  // Null if there is none.
  const AtomFile* file(const std::string& path);
  // The files of the tree that stand for it: those of its name, or else the one that it was renamed to.
  const std::vector<size_t>& homes_of(const std::string& path, const AtomTree& tree);

 private:
  Sources* sources_ = nullptr;
  std::string commit_;
  std::map<std::string, std::unique_ptr<AtomFile>> files_;
  std::map<std::pair<const AtomTree*, std::string>, std::vector<size_t>> homes_;
};

// Its `file` is null, and all its parts are gone, if there is none.
Reading find_counterpart(const Piece& piece, const AtomTree& tree, FilesBefore& upstream);

// A tree may hold several copies of upstream. These are the others that have the piece's old code.
std::vector<Reading> find_other_copies(const Piece& piece, const AtomTree& tree, FilesBefore& upstream,
                                       const Reading& counterpart);

// Where a file of that path's name has these atoms, or nearly. Its `file` is null if none does.
Reading find_addition(AtomSpan added, const std::string& path, const AtomTree& tree);

// The places in the whole tree that have the piece's old side.
std::vector<Reading> find_repeats(const Piece& piece, const AtomTree& tree);

}  // namespace dejabug
