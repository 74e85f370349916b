#include "upstream/alignment.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <bit>
#include <map>
#include <queue>
#include <utility>

#include "base/hash.h"

namespace dejabug {
namespace {

// In a table the same pair of atoms stands everywhere. Only so many start runs, from not too far back.
constexpr uint32_t kMostStarts = 100;
constexpr uint32_t kReach = 1000;
constexpr uint32_t kSureWeight = 16;
constexpr uint32_t kSmallGap = 5;

struct Run {
  uint32_t weight;
  uint32_t source;
  uint32_t target;
  uint32_t size;

  // Of two that weigh the same, the earlier wins.
  bool operator<(const Run& other) const {
    return std::tie(weight, other.source, other.target) < std::tie(other.weight, source, target);
  }
};

class RunAligner {
 public:
  RunAligner(AtomSpan source, AtomSpan target)
      : source_(source),
        target_(target),
        alignment_(source.size(), kNone),
        free_(source.size(), {0, static_cast<uint32_t>(target.size())}) {}

  Alignment align() && {
    find_runs();
    while (!runs_.empty()) {
      const Run run = runs_.top();
      runs_.pop();
      const Run left = still_free(run);
      if (left.size < run.size) {
        if (left.size > 1) runs_.push(left);
      } else if (is_believable(run)) {
        take(run);
      }
    }
    fill_small_gaps();
    return std::move(alignment_);
  }

 private:
  static uint32_t pair_at(AtomSpan atoms, size_t at) {
    return fold(mix(atoms[at].hash * 31ULL, atoms[at + 1].hash));
  }

  // The target's places are chained, in order, by the hash of their pair of atoms.
  void find_runs() {
    const size_t mask = (2 * std::bit_ceil(target_.size())) - 1;
    std::vector<uint32_t> first(mask + 1, kNone);
    std::vector<uint32_t> next(target_.size(), kNone);
    for (auto at = static_cast<uint32_t>(std::max<size_t>(target_.size(), 1) - 1); at-- > 0;)
      next[at] = std::exchange(first[pair_at(target_, at) & mask], at);
    for (uint32_t from = 0; from + 1 < source_.size(); ++from) {
      uint32_t& head = first[pair_at(source_, from) & mask];
      while (head != kNone && next[head] != kNone && head + kReach < from) head = next[head];
      for (uint32_t to = head, starts = 0; to != kNone && starts < kMostStarts; to = next[to], ++starts)
        add_run(from, to);
    }
  }

  void add_run(uint32_t from, uint32_t to) {
    if (from > 0 && to > 0 && source_[from - 1].hash == target_[to - 1].hash) return;
    Run run{0, from, to, 0};
    for (; from < source_.size() && to < target_.size() && source_[from].hash == target_[to].hash;
         ++from, ++to) {
      run.weight += source_[from].weight();
      ++run.size;
    }
    if (run.size > 1) runs_.push(run);
  }

  // Its heaviest part that crosses no run taken so far.
  Run still_free(const Run& run) const {
    Run best{};
    Run part{};
    for (uint32_t i = 0; i < run.size; ++i) {
      if (!free_[run.source + i].contains(run.target + i)) {
        part = {};
        continue;
      }
      if (part.size++ == 0) part = {0, run.source + i, run.target + i, 1};
      part.weight += source_[run.source + i].weight();
      if (part.weight > best.weight) best = part;
    }
    return best;
  }

  // The further a run is from the ones taken, the more it must weigh.
  bool is_believable(const Run& run) const {
    if (run.weight >= kSureWeight || is_first_) return true;
    const Range room = free_[run.source];
    const Range gap = gap_around(run.source);
    uint32_t distance = kNone;
    if (gap.begin > 0) distance = (run.source - gap.begin) + (run.target - room.begin);
    if (gap.end < source_.size())
      distance = std::min(distance, (gap.end - run.source - run.size) + (room.end - run.target - run.size));
    return run.weight + 3 >= 2 * static_cast<uint32_t>(std::bit_width(distance));
  }

  Range gap_around(uint32_t at) const {
    Range gap{at, at};
    while (gap.begin > 0 && alignment_[gap.begin - 1] == kNone) --gap.begin;
    while (gap.end < source_.size() && alignment_[gap.end] == kNone) ++gap.end;
    return gap;
  }

  void take(const Run& run) {
    is_first_ = false;
    const Range gap = gap_around(run.source);
    for (uint32_t at = gap.begin; at < run.source; ++at) free_[at].end = run.target;
    for (uint32_t at = run.source + run.size; at < gap.end; ++at) free_[at].begin = run.target + run.size;
    for (uint32_t i = 0; i < run.size; ++i) {
      alignment_[run.source + i] = run.target + i;
      free_[run.source + i] = {};
    }
  }

  // A single atom is no run, but between two changed ones it still counts.
  void fill_small_gaps() {
    for (uint32_t at = 0; at < source_.size(); ++at) {
      if (alignment_[at] != kNone) continue;
      const Range gap = gap_around(at);
      Range room = free_[at];
      for (; at < gap.end; ++at) {
        if (gap.size() > kSmallGap || free_[at].size() > kSmallGap) continue;
        const AtomSpan rest = slice_of(target_, room);
        const auto found = std::ranges::find(rest, source_[at].hash, &Atom::hash);
        if (found == rest.end()) continue;
        alignment_[at] = room.begin + static_cast<uint32_t>(found - rest.begin());
        room.begin = alignment_[at] + 1;
      }
    }
  }

  AtomSpan source_;
  AtomSpan target_;
  Alignment alignment_;
  std::vector<Range> free_;  // For each atom of the source, the places that it could still take.
  std::priority_queue<Run> runs_;
  bool is_first_ = true;
};

constexpr uint32_t kStranger = 3;

// With one hash for all the names that `others` lack.
Atoms with_strangers_alike(AtomSpan atoms, std::initializer_list<AtomSpan> others) {
  absl::flat_hash_set<uint32_t> known;
  for (const AtomSpan other : others) {
    for (const Atom& atom : other) known.insert(atom.hash);
  }
  Atoms blind(atoms.begin(), atoms.end());
  for (Atom& atom : blind) {
    if (atom.kind == Atom::Name && !known.contains(atom.hash)) atom = {kStranger, 0, 0, Atom::Operator};
  }
  return blind;
}

}  // namespace

Alignment align(AtomSpan source, AtomSpan target) {
  return RunAligner(source, target).align();
}

uint32_t aligned_weight(AtomSpan source, const Alignment& alignment, Range range) {
  uint32_t weight = 0;
  for (uint32_t at = range.begin; at < range.end; ++at)
    weight += alignment[at] != kNone ? source[at].weight() : 0;
  return weight;
}

bool is_unbroken(const Alignment& alignment, Range range) {
  for (uint32_t at = range.begin; at < range.end; ++at) {
    if (alignment[at] == kNone || alignment[at] - alignment[range.begin] != at - range.begin) return false;
  }
  return true;
}

Range places_of(const Alignment& alignment, Range range) {
  Range places;
  for (uint32_t at = range.begin; at < range.end; ++at) {
    if (alignment[at] != kNone) places = {places.empty() ? alignment[at] : places.begin, alignment[at] + 1};
  }
  return places;
}

Renaming find_renaming(AtomSpan source, const std::vector<bool>& edited, AtomSpan also_known,
                       AtomSpan target) {
  const Atoms blind = with_strangers_alike(source, {target});
  if (std::ranges::find(blind, kStranger, &Atom::hash) == blind.end()) return {};
  const Alignment alignment = align(blind, with_strangers_alike(target, {source, also_known}));
  struct Pairing {
    uint32_t place = 0;
    uint32_t times = 0;
  };
  std::map<std::pair<uint32_t, uint32_t>, Pairing> pairings;
  absl::flat_hash_map<uint32_t, uint32_t> times_paired;
  for (uint32_t at = 0; at < source.size(); ++at) {
    if (blind[at].hash != kStranger || alignment[at] == kNone || edited[at]) continue;
    const std::pair names(source[at].hash, target[alignment[at]].hash);
    pairings[names] = {alignment[at], pairings[names].times + 1};
    ++times_paired[names.first];
    ++times_paired[names.second];
  }
  Renaming renaming;
  for (const auto& [names, pairing] : pairings) {
    if (2 * pairing.times > std::max(times_paired[names.first], times_paired[names.second]))
      renaming[names.first] = pairing.place;
  }
  return renaming;
}

}  // namespace dejabug
