#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <mutex>

namespace dejabug {

// Keeps recently used values within a byte budget, in two generations: when the young one holds half the
// budget, the old one is dropped. `Value` has `size_t bytes() const`. Thread-safe; two threads may make
// the same value at once.
template <class Value>
class Cache {
 public:
  using Pointer = std::shared_ptr<const Value>;

  explicit Cache(size_t budget) : budget_(budget) {}

  // Forgets everything. Not thread-safe.
  void restart(size_t budget) {
    budget_ = budget;
    young_ = old_ = {};
    young_bytes_ = 0;
  }

  template <class Make>
  Pointer get(uint64_t key, const Make& make) {
    Pointer value;
    {
      const std::scoped_lock lock(mutex_);
      if (const auto found = young_.find(key); found != young_.end()) return found->second;
      if (const auto found = old_.find(key); found != old_.end()) value = found->second;
    }
    if (!value) value = std::make_shared<const Value>(make());
    const size_t bytes = value->bytes();
    Generation dropped;  // Freed after the lock is released.
    const std::scoped_lock lock(mutex_);
    young_bytes_ += bytes;
    if (young_bytes_ > budget_ / 2) {
      dropped = std::exchange(old_, std::exchange(young_, {}));
      young_bytes_ = bytes;
    }
    return young_.emplace(key, value).first->second;
  }

 private:
  using Generation = absl::flat_hash_map<uint64_t, Pointer>;

  size_t budget_;
  std::mutex mutex_;
  Generation young_;
  Generation old_;
  size_t young_bytes_ = 0;
};

}  // namespace dejabug
