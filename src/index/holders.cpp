#include "index/holders.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "index/terms.h"

namespace dejabug {
namespace {

constexpr uint32_t kWordBits = 64;

// A posting's entry is a version's number, with one more bit that is set for a loss.
uint32_t entry_of(uint32_t version, bool is_lost) {
  return (version << 1) | static_cast<uint32_t>(is_lost);
}

int sign_of(uint32_t entry) {
  return (entry & 1) != 0 ? -1 : 1;
}

}  // namespace

void post_held_terms(TextIndex& text, uint32_t version, const Function& function, const Function* origin) {
  text.add(entry_of(version, false), terms_only_in(function, origin));
  if (origin != nullptr) text.add(entry_of(version, true), terms_only_in(*origin, &function));
}

Holders::Holders(std::span<const Version> versions, const TextIndex& text)
    : text_(text),
      descendants_(versions.size()),
      preorder_(versions.size()),
      live_((versions.size() / kWordBits) + 1) {
  std::vector<uint32_t> origins(versions.size());
  std::vector<uint32_t> sizes(versions.size(), 1);
  for (size_t version = versions.size(); version-- > 0;) {
    origins[version] = versions[version].origin;
    if (origins[version] != kNone) sizes[origins[version]] += sizes[version];
  }
  // Each range grows to its full size as its children take their places.
  uint32_t roots_end = 0;
  for (uint32_t version = 0; version < versions.size(); ++version) {
    uint32_t& next = origins[version] == kNone ? roots_end : descendants_[origins[version]].end;
    descendants_[version] = {next, next + 1};
    preorder_[next] = version;
    next += sizes[version];
  }
}

void Holders::set_live(uint32_t version, bool live) {
  const uint32_t position = descendants_[version].begin;
  const uint64_t bit = uint64_t{1} << (position % kWordBits);
  uint64_t& word = live_[position / kWordBits];
  word = live ? word | bit : word & ~bit;
}

std::vector<uint32_t> Holders::of(uint32_t term) const {
  std::vector<uint32_t> entries;
  for (const Posting& posting : text_.postings(term)) {
    if (posting.entry >> 1 >= descendants_.size()) throw Damaged("a term names no version");
    const Range range = descendants_[posting.entry >> 1];
    for (uint32_t at = range.begin; at < range.end;) {
      const uint64_t rest = live_[at / kWordBits] >> (at % kWordBits);
      at += rest == 0 ? kWordBits - (at % kWordBits) : std::countr_zero(rest);
      if (rest != 0 && at < range.end)
        entries.push_back(entry_of(preorder_[at++], sign_of(posting.entry) < 0));
    }
  }
  std::ranges::sort(entries);
  std::vector<uint32_t> versions;
  int balance = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    balance += sign_of(entries[i]);
    const bool is_last = i + 1 == entries.size() || entries[i + 1] >> 1 != entries[i] >> 1;
    if (is_last && std::exchange(balance, 0) > 0) versions.push_back(entries[i] >> 1);
  }
  return versions;
}

std::vector<uint32_t> Holders::gainers(uint32_t term) const {
  std::vector<uint32_t> versions;
  for (const Posting& posting : text_.postings(term)) {
    if (sign_of(posting.entry) > 0) versions.push_back(posting.entry >> 1);
  }
  return versions;
}

bool Holders::holds(uint32_t version, uint32_t term) const {
  int balance = 0;
  for (const Posting& posting : text_.postings(term)) {
    if (posting.entry >> 1 > version) break;
    if (descendants_[posting.entry >> 1].contains(descendants_[version].begin))
      balance += sign_of(posting.entry);
  }
  return balance > 0;
}

}  // namespace dejabug
