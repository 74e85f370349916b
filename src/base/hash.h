#pragma once

#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace dejabug {

// These hashes are stored in the index, so they are the same on every run and machine.
inline uint64_t hash_bytes(std::string_view bytes, uint64_t seed = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

// Appends a value to a running hash; the order of the values matters.
constexpr uint64_t mix(uint64_t hash, uint64_t value) {
  const uint64_t product = (hash + value + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15;
  return (product ^ (product >> 29)) * 0xbf58476d1ce4e5b9;
}

constexpr uint32_t fold(uint64_t hash) {
  return static_cast<uint32_t>(hash >> 32);
}

}  // namespace dejabug
