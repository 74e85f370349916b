#include "index/text_index.h"

#include <algorithm>

#include "base/bytes.h"

namespace dejabug {

TextIndex::TextIndex(Records& records, std::vector<uint8_t> filled)
    : records_(records), filled_(std::move(filled)), pending_(kBuckets), loaded_(kBuckets) {
  filled_.resize(kBuckets);
}

void TextIndex::add(uint32_t entry, std::span<const uint32_t> terms) {
  for (const uint32_t term : terms) pending_[term % kBuckets].push_back({term, entry});
}

std::vector<Posting> TextIndex::read(size_t bucket) const {
  if (filled_[bucket] == 0) return {};
  return ByteReader(records_.get(RecordKind::Postings, bucket)).get_array<std::vector<Posting>>();
}

void TextIndex::flush() {
  for (size_t bucket = 0; bucket < kBuckets; ++bucket) {
    std::vector<Posting> added = std::exchange(pending_[bucket], {});
    if (added.empty()) continue;
    std::ranges::sort(added);
    const std::vector<Posting> stored = read(bucket);
    std::vector<Posting> merged(stored.size() + added.size());
    std::ranges::merge(stored, added, merged.begin());
    ByteWriter writer;
    writer.put_array(merged);
    records_.put(RecordKind::Postings, bucket, writer.bytes());
    filled_[bucket] = 1;
  }
}

std::span<const Posting> TextIndex::postings(uint32_t term) const {
  Bucket& bucket = loaded_[term % kBuckets];
  std::call_once(bucket.once, [&] { bucket.postings = read(term % kBuckets); });
  return std::ranges::equal_range(bucket.postings, term, {}, &Posting::term);
}

void TextIndex::verify() const {
  for (uint32_t bucket = 0; bucket < kBuckets; ++bucket) postings(bucket);
}

}  // namespace dejabug
