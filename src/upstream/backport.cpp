#include "upstream/backport.h"

#include <algorithm>
#include <optional>

#include "base/hash.h"
#include "base/text.h"
#include "upstream/windows.h"

namespace dejabug {
namespace {

// Whole lines of a file, and what takes their place.
struct Replacement {
  Range lines;
  Range atoms;
  std::string text;
  std::vector<uint32_t> hashes;  // Of the atoms that the text should give.
};

std::string_view indentation_at(std::string_view text, size_t offset) {
  const std::string_view line = text.substr(offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

class Porter {
 public:
  Porter(const Piece& piece, const Reading& reading)
      : piece_(piece), reading_(reading), file_(*reading.file) {}

  std::optional<Replacement> port(const Part& part) const {
    const std::optional<Anchor> anchor = anchor_of(part.before.atoms);
    if (!anchor) return std::nullopt;
    Replacement replacement{anchor->lines, anchor->atoms};
    if (!part.before.atoms.empty()) take_comments(part, replacement.lines);
    const std::string_view theirs =
        indentation_at(piece_.before.text, piece_.before.atoms[anchor->source].offset);
    const std::string_view ours =
        indentation_at(file_.source->text, file_.atoms[place_of(anchor->source)].offset);
    const std::string renamed = with_own_names(part, replacement.hashes);
    for (const std::string_view line : split_lines(renamed)) {
      const bool moves = line.starts_with(theirs) && !trim(line).empty() && !line.starts_with('#');
      replacement.text.append(moves ? ours : "").append(line.substr(moves ? theirs.size() : 0)).append("\n");
    }
    return replacement;
  }

 private:
  struct Anchor {
    uint32_t source;  // An atom of the piece that has a place.
    Range atoms;
    Range lines;
  };

  uint32_t place_of(uint32_t source) const { return reading_.window.begin + reading_.old_places[source]; }
  uint32_t line_of(uint32_t atom) const { return line_at(file_.lines, file_.atoms[atom].offset); }
  uint32_t line_after(uint32_t atom) const {
    return line_at(file_.lines, std::max(file_.atoms[atom].end(), 1U) - 1) + 1;
  }
  bool starts_line(uint32_t atom) const {
    return atom == 0 || atom == file_.atoms.size() || line_after(atom - 1) <= line_of(atom);
  }

  std::optional<Anchor> anchor_of(Range old_atoms) const {
    constexpr uint32_t kBeside = 6;
    const Range near = widened(old_atoms, kBeside, {0, static_cast<uint32_t>(piece_.before.atoms.size())});
    if (!old_atoms.empty()) {
      if (!is_unbroken(reading_.old_places, old_atoms)) return std::nullopt;
      const Range atoms = {place_of(old_atoms.begin), place_of(old_atoms.end - 1) + 1};
      if (!starts_line(atoms.begin) || !starts_line(atoms.end)) return std::nullopt;
      return Anchor{old_atoms.begin, atoms, {line_of(atoms.begin), line_after(atoms.end - 1)}};
    }
    // Where other code has come into the gap, only a reader can tell on which side of it the new lines
    // belong.
    if (near.begin == old_atoms.begin || !is_unbroken(reading_.old_places, near)) return std::nullopt;
    const uint32_t next = place_of(old_atoms.begin - 1) + 1;
    if (!starts_line(next)) return std::nullopt;
    const uint32_t line = std::min(line_after(next - 1) + lines_before(old_atoms.begin),
                                   next < file_.atoms.size() ? line_of(next) : kNone);
    return Anchor{old_atoms.begin - 1, {next, next}, {line, line}};
  }

  // The blank lines and comments between a gap and the code before it, as far as the file has them too.
  uint32_t lines_before(uint32_t gap) const {
    const auto part =
        std::ranges::find(piece_.parts, Range{gap, gap}, [](const Part& one) { return one.before.atoms; });
    const size_t from = std::min<size_t>(piece_.before.text.find('\n', piece_.before.atoms[gap - 1].end()),
                                         part->before.bytes.begin - 1) +
                        1;
    const uint32_t first = line_after(place_of(gap - 1));
    uint32_t count = 0;
    for (const std::string_view line :
         split_lines(std::string_view(piece_.before.text).substr(from, part->before.bytes.begin - from))) {
      if (!has_line(first + count, line)) break;
      ++count;
    }
    return count;
  }

  bool has_line(uint32_t number, std::string_view line) const {
    return number + 1 < file_.lines.size() &&
           trim(std::string_view(file_.source->text)
                    .substr(file_.lines[number], file_.lines[number + 1] - file_.lines[number])) ==
               trim(line);
  }

  // The part's old lines may begin and end with some that have no code.
  void take_comments(const Part& part, Range& lines) const {
    const std::string_view old_text =
        std::string_view(piece_.before.text).substr(part.before.bytes.begin, part.before.bytes.size());
    const std::vector<std::string_view> old_lines = split_lines(old_text);
    const std::vector<uint32_t> starts = line_starts(old_text);
    const auto line_in_part = [&](uint32_t offset) {
      return line_at(starts, offset - part.before.bytes.begin);
    };
    for (uint32_t line = line_in_part(piece_.before.atoms[part.before.atoms.begin].offset);
         line > 0 && lines.begin > 0 && has_line(lines.begin - 1, old_lines[line - 1]); --line)
      --lines.begin;
    for (uint32_t line = line_in_part(piece_.before.atoms[part.before.atoms.end - 1].end()) + 1;
         line < old_lines.size() && has_line(lines.end, old_lines[line]); ++line)
      ++lines.end;
  }

  std::string with_own_names(const Part& part, std::vector<uint32_t>& hashes) const {
    std::string text;
    uint32_t copied = part.after.bytes.begin;
    for (const Atom& atom : slice_of(piece_.after.atoms, part.after.atoms)) {
      const auto renamed = reading_.renaming.find(atom.hash);
      const Atom& own =
          renamed == reading_.renaming.end() ? atom : file_.atoms[reading_.window.begin + renamed->second];
      hashes.push_back(own.hash);
      if (&own == &atom) continue;
      text.append(piece_.after.text, copied, atom.offset - copied).append(own.in(file_.source->text));
      copied = atom.end();
    }
    return text.append(piece_.after.text, copied, part.after.bytes.end - copied);
  }

  const Piece& piece_;
  const Reading& reading_;
  const AtomFile& file_;
};

bool is_made(const PartReading& part) {
  return part.state == PartReading::New && part.is_exact;
}

bool has_what_it_needs(const Piece& piece, const Reading& reading) {
  return std::ranges::all_of(piece.takes_for_granted, [&](const std::string& name) {
    const auto is_renamed = [&](std::string_view word) {
      return reading.renaming.contains(fold(hash_bytes(word)));
    };
    return has_whole_word(reading.file->source->text, name) ||
           std::ranges::any_of(words_in(name), is_renamed);
  });
}

// Null if a part does not carry over.
std::shared_ptr<const AtomFile> with_piece(const Piece& piece, const Reading& reading) {
  const AtomFile& file = *reading.file;
  std::string text = file.source->text;
  if (!text.ends_with('\n')) text += '\n';
  std::vector<uint32_t> intended;
  std::ranges::transform(file.atoms, std::back_inserter(intended), &Atom::hash);
  uint32_t untouched_to = kNone;
  for (size_t i = piece.parts.size(); i-- > 0;) {
    if (is_made(reading.parts[i])) continue;
    if (reading.parts[i].state == PartReading::New) return nullptr;
    const std::optional<Replacement> made = Porter(piece, reading).port(piece.parts[i]);
    if (!made || made->lines.end > untouched_to) return nullptr;
    untouched_to = made->lines.begin;
    const auto offset_of = [&](uint32_t line) {
      return line + 1 < file.lines.size() ? file.lines[line] : text.size();
    };
    text.replace(offset_of(made->lines.begin), offset_of(made->lines.end) - offset_of(made->lines.begin),
                 made->text);
    intended.insert(intended.erase(intended.begin() + made->atoms.begin, intended.begin() + made->atoms.end),
                    made->hashes.begin(), made->hashes.end());
  }
  if (!file.source->text.ends_with('\n') && text.ends_with('\n')) text.pop_back();
  auto result = std::make_shared<AtomFile>(file.path, std::make_shared<SourceFile>(SourceFile::from_bytes(
                                                          *file.source->language, std::move(text))));
  return std::ranges::equal(result->atoms, intended, {}, &Atom::hash) ? result : nullptr;
}

// Earlier edits may have moved the code, or brought it.
Reading read_again(const Piece& piece, const Reading& first, const AtomFile& file) {
  Reading best;
  uint32_t least_distance = kNone;
  for (const WindowSearch::Window& window :
       WindowSearch({piece.before.atoms, piece.after.atoms}, piece.in_one_member).in(file, 50)) {
    Reading reading = read_piece(piece, file, window.atoms);
    const uint32_t distance = std::max(reading.extent.begin, first.extent.begin) -
                              std::min(reading.extent.begin, first.extent.begin);
    const bool is_better = first.file == nullptr
                               ? reading.agreeing > best.agreeing
                               : reading.agreeing >= first.agreeing && distance < least_distance;
    if (!is_better) continue;
    best = std::move(reading);
    least_distance = distance;
  }
  return best;
}

}  // namespace

bool Backport::add(const FixVerdict& verdict) {
  if (!verdict.fix.unread.empty()) return false;
  Files changed = files_;
  std::vector<std::pair<size_t, Reading>> readings = verdict.copies;
  for (size_t i = 0; i < verdict.readings.size(); ++i) readings.emplace_back(i, verdict.readings[i]);
  for (const auto& [number, first] : readings) {
    const Piece& piece = verdict.fix.pieces[number];
    const auto is_its_file = [&](const Files::value_type& file) {
      return first.file != nullptr ? file.first == first.file->path
                                   : shared_ending(file.first, piece.path) > 0;
    };
    const auto current = std::ranges::find_if(changed, is_its_file);
    const Reading reading = current == changed.end() ? first : read_again(piece, first, *current->second);
    if (reading.file == nullptr || !has_what_it_needs(piece, reading)) return false;
    if (std::ranges::all_of(reading.parts, is_made)) continue;
    std::shared_ptr<const AtomFile> result = with_piece(piece, reading);
    if (result == nullptr) return false;
    changed[result->path] = result;
  }
  const auto is_known = [&](const std::string& name) {
    return std::ranges::any_of(
        files_, [&](const auto& file) { return has_whole_word(file.second->source->text, name); });
  };
  if (changed == files_ || !std::ranges::all_of(verdict.new_names, is_known)) return false;
  files_ = std::move(changed);
  return true;
}

}  // namespace dejabug
