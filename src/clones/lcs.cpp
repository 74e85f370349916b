#include "clones/lcs.h"

#include <absl/container/inlined_vector.h>

#include <bit>
#include <numeric>

namespace dejabug {

LcsPattern::LcsPattern(std::span<const uint32_t> pattern) : words_((pattern.size() + 63) / 64) {
  std::vector<uint32_t> numbers;
  numbers.reserve(pattern.size());
  std::vector<uint32_t> last_word;
  for (const uint32_t symbol : pattern) {
    const uint32_t number = symbols_.try_emplace(symbol, symbols_.size()).first->second;
    last_word.resize(symbols_.size(), UINT32_MAX);
    starts_.resize(symbols_.size() + 2);
    const auto word = static_cast<uint32_t>(numbers.size() / 64);
    if (std::exchange(last_word[number], word) != word) ++starts_[number + 2];
    numbers.push_back(number);
  }
  if (pattern.empty()) return;
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  masks_.resize(starts_.back());
  last_word.assign(symbols_.size(), UINT32_MAX);
  for (uint32_t position = 0; position < numbers.size(); ++position) {
    uint32_t& end = starts_[numbers[position] + 1];
    if (std::exchange(last_word[numbers[position]], position / 64) != position / 64)
      masks_[end++].index = position / 64;
    masks_[end - 1].bits |= uint64_t{1} << (position % 64);
  }
}

size_t LcsPattern::length_with(std::span<const uint32_t> text) const {
  // A zero bit marks a position of the pattern at which the subsequence grows.
  absl::InlinedVector<uint64_t, 32> row(words_, ~uint64_t{0});
  for (const uint32_t symbol : text) {
    const auto found = symbols_.find(symbol);
    if (found == symbols_.end()) continue;
    const Word* mask = &masks_[starts_[found->second]];
    const Word* end = masks_.data() + starts_[found->second + 1];
    uint64_t carry = 0;
    for (size_t word = mask->index; word < words_ && (mask != end || carry != 0); ++word) {
      const uint64_t matches = mask != end && mask->index == word ? (mask++)->bits & row[word] : 0;
      const uint64_t partial = row[word] + matches;
      const uint64_t sum = partial + carry;
      carry = static_cast<uint64_t>(partial < matches || sum < partial);
      row[word] = sum | (row[word] & ~matches);
    }
  }
  size_t length = 0;
  for (const uint64_t word : row) length += std::popcount(~word);
  return length;
}

}  // namespace dejabug
