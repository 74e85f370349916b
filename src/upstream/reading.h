// Says on which side of a piece's parts some code stands.
//
// The code is aligned with the piece before the fix, and again with the piece after it. What only the first
// alignment explains is evidence of the old side, and what only the second explains, of the new.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "upstream/alignment.h"
#include "upstream/piece.h"
#include "upstream/tree.h"

namespace dejabug {

struct PartReading {
  enum State : uint8_t {
    Gone,   // Its place is not there.
    Other,  // Its place is there, with code that is neither the old nor the new.
    Old,
    New,
  };

  State state = Gone;
  bool is_exact = false;  // Its lines, and the atoms next to them, are just as that side has them.
  bool has_whole_lines = false;
  bool counts = true;  // Towards the verdict.
  Range atoms;         // Of the file.
};

struct Reading {
  const AtomFile* file = nullptr;  // Null if the piece has no counterpart.
  Range window;                    // The atoms of the file that were compared. The next two count from there.
  Alignment old_places;
  Renaming renaming;
  std::vector<PartReading> parts;
  Range extent;           // The atoms of the file from the first that agrees to the last.
  uint32_t agreeing = 0;  // The weight of the better side's atoms that agree. A renamed one counts half.
  double share = 0;       // That, of the side's whole weight.

  bool has_old_code() const {
    return std::ranges::find(parts, PartReading::Old, &PartReading::state) != parts.end();
  }
};

Reading read_piece(const Piece& piece, const AtomFile& file, Range window);

}  // namespace dejabug
