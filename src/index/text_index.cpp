#include "index/text_index.h"

#include <algorithm>

#include "base/bytes.h"

namespace dejabug {
namespace {

constexpr uint32_t kBucketShift = 22;
constexpr size_t kBuckets = size_t{1} << (32 - kBucketShift);
constexpr size_t kLatest = kBuckets;  // The number of their record.
constexpr size_t kMaxLatest = 32'768;

size_t bucket_of(const Posting& posting) {
  return posting.term >> kBucketShift;
}

}  // namespace

TextIndex::TextIndex(Records& records, RecordKind kind, std::vector<uint8_t> filled)
    : records_(records), kind_(kind), filled_(std::move(filled)), loaded_(kBuckets + 1) {
  filled_.resize(kBuckets + 1);
}

void TextIndex::add(uint32_t entry, std::span<const uint32_t> terms) {
  for (const uint32_t term : terms) pending_.push_back({term, entry});
}

std::vector<Posting> TextIndex::read(size_t bucket) const {
  if (filled_[bucket] == 0) return {};
  return ByteReader(records_.get(kind_, bucket)).get_array<std::vector<Posting>>();
}

void TextIndex::write(size_t bucket, std::span<const Posting> postings) {
  ByteWriter writer;
  writer.put_array(postings);
  records_.put(kind_, bucket, writer.bytes());
  filled_[bucket] = 1;
}

std::vector<Posting> TextIndex::read_with(size_t bucket, std::span<const Posting> latest) const {
  const std::vector<Posting> stored = read(bucket);
  if (bucket != kLatest) latest = std::ranges::equal_range(latest, bucket, {}, bucket_of);
  std::vector<Posting> merged(stored.size() + latest.size());
  std::ranges::merge(stored, latest, merged.begin());
  return merged;
}

void TextIndex::flush() {
  if (pending_.empty()) return;
  std::ranges::sort(pending_);
  std::vector<Posting> latest = read_with(kLatest, std::exchange(pending_, {}));
  if (latest.size() > kMaxLatest) {
    for (size_t bucket = 0; bucket < kBuckets; ++bucket) write(bucket, read_with(bucket, latest));
    latest.clear();
  }
  write(kLatest, latest);
}

std::span<const Posting> TextIndex::postings(uint32_t term) const {
  Bucket& bucket = loaded_[term >> kBucketShift];
  std::call_once(bucket.once, [&] {
    Bucket& latest = loaded_[kLatest];
    std::call_once(latest.once, [&] { latest.postings = read(kLatest); });
    bucket.postings = read_with(term >> kBucketShift, latest.postings);
  });
  return std::ranges::equal_range(bucket.postings, term, {}, &Posting::term);
}

void TextIndex::verify() const {
  for (uint32_t bucket = 0; bucket < kBuckets; ++bucket) postings(bucket << kBucketShift);
}

}  // namespace dejabug
