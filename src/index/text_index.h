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
// The latest postings share one more record, so that a new commit does not rewrite a bucket for each term.
class TextIndex {
 public:
  // `filled` says, for each bucket, whether its record exists; keep it with the store.
  TextIndex(Records& records, RecordKind kind, std::vector<uint8_t> filled);

  // Adding is for one thread, and must end with `flush` before the first lookup.
  void add(uint32_t entry, std::span<const uint32_t> terms);
  void flush();
  const std::vector<uint8_t>& filled() const { return filled_; }

  // By entry. Thread-safe. The view lasts as long as this object.
  std::span<const Posting> postings(uint32_t term) const;
  void verify() const;

 private:
  struct Bucket {
    std::once_flag once;
    std::vector<Posting> postings;
  };

  std::vector<Posting> read(size_t bucket) const;
  void write(size_t bucket, std::span<const Posting> postings);
  std::vector<Posting> read_with(size_t bucket, std::span<const Posting> latest) const;

  Records& records_;
  RecordKind kind_;
  std::vector<uint8_t> filled_;
  std::vector<Posting> pending_;
  mutable std::vector<Bucket> loaded_;
};

}  // namespace dejabug
