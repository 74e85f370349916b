#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "index/records.h"

namespace dejabug {

struct Posting {
  uint32_t term;
  uint32_t entry;

  auto operator<=>(const Posting&) const = default;
};

// An inverted index from hashed terms to entries. Postings are spread over a fixed number of sorted
// buckets, one record each, so a query reads little and a lost record cannot pass for an absent term.
class TextIndex {
 public:
  static constexpr size_t kBuckets = 1024;

  // `filled` says, for each bucket, whether its record exists; keep it with the store.
  TextIndex(Records& records, std::vector<uint8_t> filled);

  // Adding is for one thread, and must end with `flush` before the first lookup.
  void add(uint32_t entry, std::span<const uint32_t> terms);
  void flush();
  const std::vector<uint8_t>& filled() const { return filled_; }

  // Thread-safe. The view lasts as long as this object.
  std::span<const Posting> postings(uint32_t term) const;
  void verify() const;

 private:
  struct Bucket {
    std::once_flag once;
    std::vector<Posting> postings;
  };

  std::vector<Posting> read(size_t bucket) const;

  Records& records_;
  std::vector<uint8_t> filled_;
  std::vector<std::vector<Posting>> pending_;
  mutable std::vector<Bucket> loaded_;
};

}  // namespace dejabug
