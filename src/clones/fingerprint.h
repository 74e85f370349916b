#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "syntax/function.h"

namespace dejabug {

// Why a function's copies are not worth reporting by default.
enum class Noise : uint8_t { None, Trivial, Table, Boilerplate, PrimitiveOverload, ShapeOnly };

// A line as BigCloneBench's pretty-printer lays it out.
struct Line {
  uint32_t shape;   // Hash with names and literals blinded.
  uint32_t key;     // Hash with only the locals blinded.
  uint32_t number;  // In the file.
  uint16_t text;    // Hash with nothing blinded.
  uint16_t tokens;
};

// A unit vector from the network, in 127ths.
using Embedding = std::vector<int8_t>;

// What clone search keeps of a function: a tenth of its size.
struct Fingerprint {
  struct Facts {
    uint64_t text;   // Equal for T1 clones.
    uint64_t shape;  // Equal for T1 and T2 clones.
    uint32_t start_line;
    uint32_t end_line;
    uint32_t stem;        // Hash of its name without words for primitive types.
    uint16_t primitives;  // A bit for each primitive type in its name and signature.
    Noise noise;
    uint8_t nested;
  };

  Facts facts{};
  std::string name;
  std::vector<uint16_t> tokens;  // Blinded.
  std::vector<Line> lines;
  Embedding embedding;  // Only for a semantic search.

  static Fingerprint of(const PlacedFunction& function);
  std::vector<uint32_t> line_hashes(uint32_t Line::* which) const;

  void write(ByteWriter& writer) const;
  static Fingerprint read(ByteReader& reader);
};

}  // namespace dejabug
