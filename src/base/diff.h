#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace dejabug {

constexpr uint32_t kNone = UINT32_MAX;

// Positions from `begin` up to, but without, `end`.
struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(uint32_t position) const { return position >= begin && position < end; }
  bool operator==(const Range&) const = default;
};

// One run of differences: `removed` in the old sequence became `added` in the new.
struct Hunk {
  Range removed;
  Range added;
};

// A shortest edit script, in order.
std::vector<Hunk> diff(std::span<const uint32_t> before, std::span<const uint32_t> after);

// For each position of the old sequence, its position in the new one, or kNone inside a hunk.
std::vector<uint32_t> partners(std::span<const Hunk> hunks, size_t old_size);

}  // namespace dejabug
