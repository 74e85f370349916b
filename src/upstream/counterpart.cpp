#include "upstream/counterpart.h"

#include <algorithm>

#include "upstream/windows.h"

namespace dejabug {
namespace {

// Of a piece's weight, how much must agree in a file of its name, and in any other.
constexpr double kLeastShare = 0.25;
constexpr double kLeastShareElsewhere = 0.55;
constexpr uint32_t kLeastWeightElsewhere = 60;
constexpr uint32_t kLeastNameless = 40;
constexpr double kSureShare = 0.7;

bool overlap(Range a, Range b) {
  return a.begin < b.end && b.begin < a.end;
}

bool has_heading(const Piece& piece, const Reading& reading) {
  const AtomFile& file = *reading.file;
  return piece.heading != 0 &&
         piece.heading == heading_of(slice_of(file.atoms, file.segment_around(reading.extent.begin)));
}

// Where upstream may keep the file that was found: at an ending of its path, or beside the piece's own.
std::vector<std::string> upstream_paths(const std::string& found, const std::string& own) {
  std::vector<std::string> paths = {own};
  const std::string beside = own.substr(0, own.rfind('/') + 1) + found.substr(found.rfind('/') + 1);
  if (beside != own) paths.push_back(beside);
  for (size_t start = 0; found != own && !found.ends_with("/" + own);) {
    paths.push_back(found.substr(start));
    start = found.find('/', start) + 1;
    if (start == 0) break;
  }
  return paths;
}

bool is_twin(const Piece& piece, const Reading& reading, FilesBefore& upstream) {
  constexpr uint32_t kReach = 40;
  const AtomFile& file = *reading.file;
  const Range all = {0, static_cast<uint32_t>(file.atoms.size())};
  const Range segment = piece.in_one_member ? file.segment_around(reading.extent.begin) : all;
  const AtomSpan found = slice_of(file.atoms, widened(reading.extent, kReach, segment));
  const auto agreement = [&](const AtomFile& other, Range window) {
    return aligned_weight(found, align(found, slice_of(other.atoms, window)),
                          {0, static_cast<uint32_t>(found.size())});
  };
  const AtomFile* own_file = upstream.file(piece.path);
  if (own_file == nullptr) return false;
  const Range own = atoms_within(
      own_file->atoms,
      {piece.before.offset, piece.before.offset + static_cast<uint32_t>(piece.before.text.size())});
  const Range own_segment = piece.in_one_member ? own_file->segment_around(own.begin)
                                                : Range{0, static_cast<uint32_t>(own_file->atoms.size())};
  const uint32_t to_beat =
      std::max(agreement(*own_file, widened(own, 2 * kReach, own_segment)), reading.agreeing);
  const WindowSearch search({found}, piece.in_one_member);
  for (const std::string& path : upstream_paths(file.path, piece.path)) {
    const AtomFile* other = upstream.file(path);
    for (const WindowSearch::Window& window :
         other != nullptr ? search.in(*other, 2) : std::vector<WindowSearch::Window>()) {
      if (other == own_file && overlap(window.atoms, own)) continue;
      // In another file of upstream's, the code belongs to that file unless the piece fits better.
      if (agreement(*other, window.atoms) + static_cast<uint32_t>(other != own_file) > to_beat) return true;
    }
  }
  return false;
}

std::vector<Reading> read_windows(const Piece& piece, const AtomTree& tree, const std::vector<size_t>& files,
                                  size_t in_each, double least_score) {
  const WindowSearch search({piece.before.atoms, piece.after.atoms}, piece.in_one_member);
  std::vector<Reading> readings;
  for (const size_t number : files) {
    for (const WindowSearch::Window& window : search.in(tree.file(number), in_each)) {
      if (window.score >= least_score) readings.push_back(read_piece(piece, tree.file(number), window.atoms));
    }
  }
  return readings;
}

// Most pieces are still in a function of the same name and file, which saves searching the rest.
Reading read_at_home(const Piece& piece, const AtomFile& file) {
  Reading best;
  if (!piece.in_one_member || piece.heading == 0 || !("/" + file.path).ends_with("/" + piece.path))
    return best;
  const WindowSearch search({piece.before.atoms, piece.after.atoms}, true);
  for (auto [member, end] = file.members.equal_range(piece.heading); member != end; ++member) {
    for (const WindowSearch::Window& window : search.in(file, 2, member->second)) {
      if (best.share == 1) break;
      if (Reading reading = read_piece(piece, file, window.atoms); reading.agreeing > best.agreeing)
        best = std::move(reading);
    }
  }
  return best;
}

AtomSpan longer_side(const Piece& piece) {
  return (piece.before.atoms.size() > piece.after.atoms.size() ? piece.before : piece.after).atoms;
}

bool is_repeat(const Piece& piece, const Reading& reading) {
  constexpr uint32_t kLeastWeight = 50;
  constexpr double kLeastRepeatShare = 0.6;
  for (size_t i = 0; i < piece.parts.size(); ++i) {
    const PartReading& part = reading.parts[i];
    const bool is_plain = part.is_exact || (part.has_whole_lines && reading.share >= kSureShare);
    if (!piece.parts[i].is_support && (part.state != PartReading::Old || !is_plain)) return false;
  }
  return reading.agreeing >= kLeastWeight && reading.share >= kLeastRepeatShare;
}

}  // namespace

const AtomFile* FilesBefore::file(const std::string& path) {
  if (sources_ == nullptr || commit_.empty()) return nullptr;
  const auto [entry, is_new] = files_.try_emplace(path);
  if (is_new) {
    auto source = sources_->file(commit_ + ":" + path, *language_of_path(path));
    if (source->unusable.empty()) entry->second = std::make_unique<AtomFile>(path, std::move(source));
  }
  return entry->second.get();
}

const std::vector<size_t>& FilesBefore::homes_of(const std::string& path, const AtomTree& tree) {
  const auto [entry, is_new] = homes_.try_emplace({&tree, path});
  if (is_new) entry->second = tree.namesakes(path);
  if (const AtomFile* own = is_new && entry->second.empty() ? file(path) : nullptr)
    entry->second = tree.renamed(own->atoms);
  return entry->second;
}

std::vector<Reading> find_other_copies(const Piece& piece, const AtomTree& tree, FilesBefore& upstream,
                                       const Reading& counterpart) {
  std::vector<Reading> copies;
  for (const size_t home : upstream.homes_of(piece.path, tree)) {
    if (counterpart.file == nullptr || &tree.file(home) == counterpart.file) continue;
    std::vector<Reading> found = read_windows(piece, tree, {home}, 1, 0);
    if (!found.empty() && found.front().share >= kSureShare && found.front().has_old_code() &&
        !is_twin(piece, found.front(), upstream))
      copies.push_back(std::move(found.front()));
  }
  return copies;
}

Reading find_counterpart(const Piece& piece, const AtomTree& tree, FilesBefore& upstream) {
  constexpr double kLeastScore = 0.05;
  constexpr double kLeastScoreElsewhere = 0.12;
  constexpr double kHeadingBonus = 0.25;
  const auto standing = [&](const Reading& reading) {
    return reading.agreeing * (has_heading(piece, reading) ? 1 + kHeadingBonus : 1);
  };
  const auto best_of = [&](std::vector<Reading> readings, const auto& is_enough) {
    std::ranges::stable_sort(readings, std::greater(), standing);
    for (Reading& reading : readings) {
      if (is_enough(reading) && !is_twin(piece, reading, upstream)) return std::move(reading);
    }
    return Reading{.parts = std::vector<PartReading>(piece.parts.size())};
  };
  const std::vector<size_t>& namesakes = upstream.homes_of(piece.path, tree);
  if (namesakes.size() == 1) {
    if (Reading home = read_at_home(piece, tree.file(namesakes.front())); home.share >= kSureShare)
      return home;
  }
  Reading best = best_of(read_windows(piece, tree, namesakes, 3, kLeastScore), [&](const Reading& reading) {
    // One constant looks like any other, but for its name.
    const bool needs_name = piece.heading != 0 && weight_of(longer_side(piece)) < kLeastNameless;
    return reading.share >= kLeastShare && (!needs_name || has_heading(piece, reading));
  });
  if (best.file != nullptr && (best.share >= kSureShare || has_heading(piece, best))) return best;
  // Many files start with the same imports.
  if (!namesakes.empty() && std::ranges::all_of(piece.parts, &Part::is_support)) return best;

  std::vector<size_t> others = tree.richest_in(longer_side(piece), 4);
  std::erase_if(others, [&](size_t file) { return std::ranges::find(namesakes, file) != namesakes.end(); });
  Reading moved =
      best_of(read_windows(piece, tree, others, 2, kLeastScoreElsewhere), [&](const Reading& reading) {
        return reading.share >= kLeastShareElsewhere && reading.agreeing > best.agreeing &&
               (reading.agreeing >= kLeastWeightElsewhere || has_heading(piece, reading));
      });
  return moved.file != nullptr ? moved : best;
}

Reading find_addition(AtomSpan added, const std::string& path, const AtomTree& tree) {
  constexpr double kLeastScore = 0.4;
  constexpr double kLeastAddedShare = 0.75;
  const Piece alone{.after = {.atoms = {added.begin(), added.end()}},
                    .parts = {{.after = {.atoms = {0, static_cast<uint32_t>(added.size())}}}}};
  // A sibling may be nearly the same, but has another name.
  const uint32_t name = heading_of(added);
  for (Reading& found : read_windows(alone, tree, tree.namesakes(path), 2, kLeastScore)) {
    const AtomSpan atoms = slice_of(found.file->atoms, found.extent);
    const bool has_name =
        name == 0 ? found.share == 1 : std::ranges::find(atoms, name, &Atom::hash) != atoms.end();
    if (has_name && found.share >= kLeastAddedShare) return std::move(found);
  }
  return {};
}

std::vector<Reading> find_repeats(const Piece& piece, const AtomTree& tree) {
  constexpr size_t kMostFiles = 200;
  constexpr size_t kMostInFile = 50;
  constexpr double kLeastScore = 0.12;
  std::vector<Reading> repeats =
      read_windows(piece, tree, tree.richest_in(piece.before.atoms, kMostFiles), kMostInFile, kLeastScore);
  std::erase_if(repeats, [&](const Reading& reading) { return !is_repeat(piece, reading); });
  return repeats;
}

}  // namespace dejabug
