#include "upstream/reading.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <optional>

namespace dejabug {
namespace {

constexpr uint32_t kNextAtoms = 3;
constexpr uint32_t kNearAtoms = 12;

double share_of(uint32_t part, uint32_t whole) {
  return whole == 0 ? 0 : std::min(1.0, static_cast<double>(part) / whole);
}

// One side of a piece, aligned with the window.
struct AlignedSide {
  const Piece::Passage& passage;
  Part::Side Part::* side;
  Alignment places;

  Range all() const { return {0, static_cast<uint32_t>(passage.atoms.size())}; }
  uint32_t weight(Range range) const { return weight_of(slice_of(passage.atoms, range)); }
  uint32_t agreeing(Range range) const { return aligned_weight(passage.atoms, places, range); }
  double share(Range range) const { return share_of(agreeing(range), weight(range)); }
  Range lines(const Part& part) const { return (part.*side).atoms; }
  Range left_of(const Part& part) const {
    return {widened(lines(part), kNearAtoms, all()).begin, lines(part).begin};
  }
  Range right_of(const Part& part) const {
    return {lines(part).end, widened(lines(part), kNearAtoms, all()).end};
  }
  bool is_exact(const Part& part) const {
    const Range range = widened(lines(part), kNextAtoms, all());
    return !range.empty() && is_unbroken(places, range);
  }

  // Whether its lines are there whole, with what comes just before or just after them.
  bool is_anchored(const Part& part) const {
    const Range near = widened(lines(part), kNextAtoms, all());
    const auto is_with = [&](Range range) {
      return range.size() > lines(part).size() && is_unbroken(places, range);
    };
    return (part.*side).edited > 0 &&
           (is_with({near.begin, lines(part).end}) || is_with({lines(part).begin, near.end}));
  }

  // For each part, the weight near it that this side explains and the other does not.
  std::vector<uint32_t> gains_over(const AlignedSide& other, const std::vector<Part>& parts,
                                   size_t window) const {
    std::vector<bool> explained(window);
    for (const uint32_t place : other.places) {
      if (place != kNone) explained[place] = true;
    }
    std::vector<uint32_t> gains(parts.size());
    size_t nearest = 0;
    for (uint32_t at = 0; at < places.size(); ++at) {
      while (nearest + 1 < parts.size() &&
             2 * at >= lines(parts[nearest]).end + lines(parts[nearest + 1]).begin)
        ++nearest;
      if (places[at] != kNone && !explained[places[at]]) gains[nearest] += passage.atoms[at].weight();
    }
    return gains;
  }
};

class Reader {
 public:
  Reader(const Piece& piece, AtomSpan window)
      : piece_(piece),
        window_(window),
        old_{piece.before, &Part::before, align(piece.before.atoms, window)},
        new_{piece.after, &Part::after, align(piece.after.atoms, window)},
        old_gains_(old_.gains_over(new_, piece.parts, window.size())),
        new_gains_(new_.gains_over(old_, piece.parts, window.size())) {}

  // Its ranges count from the window's start. `original` is the window with its own names.
  Reading read(AtomSpan original) const {
    Reading reading{.old_places = old_.places};
    for (size_t i = 0; i < piece_.parts.size(); ++i) reading.parts.push_back(read_part(i));
    for (const AlignedSide* side : {&old_, &new_}) {
      uint32_t agreeing = 0;
      for (const uint32_t place : side->places) {
        if (place != kNone)
          agreeing += window_[place].weight() / (window_[place].hash == original[place].hash ? 1 : 2);
      }
      reading.share = std::max(reading.share, share_of(agreeing, side->weight(side->all())));
      if (agreeing <= reading.agreeing) continue;
      reading.agreeing = agreeing;
      reading.extent = places_of(side->places, side->all());
    }
    return reading;
  }

 private:
  PartReading read_part(size_t number) const {
    const Part& part = piece_.parts[number];
    PartReading reading;
    const bool is_old = old_.is_exact(part);
    reading.is_exact = is_old != new_.is_exact(part);
    reading.state = !reading.is_exact ? inexact_state(number) : is_old ? PartReading::Old : PartReading::New;
    const AlignedSide& side = reading.state == PartReading::New ? new_ : old_;

    reading.has_whole_lines = !side.lines(part).empty() && is_unbroken(side.places, side.lines(part));
    reading.atoms = places_of(side.places, side.lines(part));
    if (!reading.atoms.empty()) return reading;
    const Range left = places_of(side.places, side.left_of(part));
    const Range right = places_of(side.places, side.right_of(part));
    reading.atoms =
        right.empty() ? Range{std::max(left.end, 1U) - 1, left.end} : Range{right.begin, right.begin + 1};
    return reading;
  }

  PartReading::State inexact_state(size_t number) const {
    const Part& part = piece_.parts[number];
    if (old_.is_anchored(part) != new_.is_anchored(part) && !old_.is_exact(part))
      return old_.is_anchored(part) ? PartReading::Old : PartReading::New;
    const auto near = [&](Range (AlignedSide::*beside)(const Part&) const) {
      return std::max(old_.share((old_.*beside)(part)), new_.share((new_.*beside)(part)));
    };
    const double left = near(&AlignedSide::left_of);
    const double right = near(&AlignedSide::right_of);
    const bool has_place =
        std::max(left, right) >= (old_.share(old_.all()) >= 0.6 ? 0.5 : 0.75) || std::min(left, right) >= 0.5;
    const double old_share = share_of(old_gains_[number], part.before.edited);
    const double new_share = share_of(new_gains_[number], part.after.edited);
    const bool has_old_lines = old_.share(old_.lines(part)) >= 0.6;
    const std::optional<double> new_words = share_of_new_words(part);
    const bool has_new_lines = new_.share(new_.lines(part)) >= 0.5 && new_words.value_or(1) > 0.25;
    if (new_share >= 0.5 && has_new_lines &&
        (new_share >= old_share || new_gains_[number] > old_gains_[number]))
      return PartReading::New;
    if (has_old_lines && old_share >= 0.5) return PartReading::Old;
    if (!has_place && !has_old_lines) return PartReading::Gone;
    // A backport that was adapted, or rewritten later, still uses most of the words that the fix brought.
    if (new_words.value_or(0) > 0.5) return PartReading::New;
    if (part.before.edited == 0)
      return has_old_lines || old_.lines(part).empty() ? PartReading::Old : PartReading::Other;
    const bool keeps_the_rest = !part.writes_lines() || new_.share(new_.lines(part)) >= 0.9;
    return part.after.edited == 0 && old_share < 0.25 && keeps_the_rest && std::min(left, right) >= 0.5
               ? PartReading::New
               : PartReading::Other;
  }

  // Of the words that the part brought to the piece, how many stand at its place. Nothing if it brought none.
  std::optional<double> share_of_new_words(const Part& part) const {
    absl::flat_hash_set<uint32_t> words;
    for (const Atom& atom : slice_of(piece_.after.atoms, part.after.atoms)) {
      if (atom.kind >= Atom::Literal) words.insert(atom.hash);
    }
    for (const Atom& atom : piece_.before.atoms) words.erase(atom.hash);
    const size_t brought = words.size();
    for (const AlignedSide* side : {&old_, &new_}) {
      const Range extent = places_of(side->places, widened(side->lines(part), kNearAtoms, side->all()));
      for (const Atom& atom : slice_of(window_, extent)) words.erase(atom.hash);
    }
    return brought == 0 ? std::nullopt : std::optional(1 - share_of(words.size(), brought));
  }

  const Piece& piece_;
  AtomSpan window_;
  AlignedSide old_;
  AlignedSide new_;
  std::vector<uint32_t> old_gains_;
  std::vector<uint32_t> new_gains_;
};

}  // namespace

Reading read_piece(const Piece& piece, const AtomFile& file, Range window) {
  const AtomSpan atoms = slice_of(file.atoms, window);
  Reading reading = Reader(piece, atoms).read(atoms);
  Renaming renaming;
  if (reading.share < 1)
    renaming = find_renaming(piece.before.atoms, piece.before.edited, piece.after.atoms, atoms);
  if (!renaming.empty()) {
    absl::flat_hash_map<uint32_t, uint32_t> upstream_names;
    for (const auto& [name, place] : renaming) upstream_names[atoms[place].hash] = name;
    Atoms renamed(atoms.begin(), atoms.end());
    for (Atom& atom : renamed) {
      if (const auto name = upstream_names.find(atom.hash); name != upstream_names.end())
        atom.hash = name->second;
    }
    reading = Reader(piece, renamed).read(atoms);
  }
  reading.file = &file;
  reading.window = window;
  reading.renaming = std::move(renaming);
  const auto shift = [&](Range& range) { range = {range.begin + window.begin, range.end + window.begin}; };
  shift(reading.extent);
  for (PartReading& part : reading.parts) shift(part.atoms);
  return reading;
}

}  // namespace dejabug
