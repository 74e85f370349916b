#include "upstream/piece.h"

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/pattern.h"
#include "base/text.h"
#include "changes/edit.h"
#include "upstream/alignment.h"

namespace dejabug {
namespace {

constexpr uint32_t kContextAtoms = 60;
// Outside functions, one declaration says nothing about the next.
constexpr uint32_t kLooseContextAtoms = 20;

struct Lines {
  std::string_view text;
  const std::vector<uint32_t>& starts;
  const Outline& outline;
};

std::vector<uint32_t> line_hashes(const Lines& lines) {
  std::vector<uint32_t> hashes(lines.starts.size() - 1);
  for (size_t line = 0; line < hashes.size(); ++line)
    hashes[line] =
        fold(hash_bytes(lines.text.substr(lines.starts[line], lines.starts[line + 1] - lines.starts[line])));
  return hashes;
}

// Null if no member holds all of these bytes; for an empty range, if it is at a member's edge.
const Member* member_around(const Outline& outline, Range bytes) {
  constexpr ptrdiff_t kMostMacros = 100;  // Those inside a function follow it in the outline.
  const auto after = std::ranges::upper_bound(outline.members, bytes.begin, {},
                                              [](const Member& member) { return member.bytes.begin; });
  const Member* found = nullptr;
  for (auto member = after; member != outline.members.begin() && after - member < kMostMacros;) {
    --member;
    const bool holds = bytes.empty() ? member->bytes.begin < bytes.begin && bytes.end < member->bytes.end
                                     : bytes.end <= member->bytes.end + 1;
    if (holds) found = &*member;
    if (member->may_hold_unit) break;
  }
  return found;
}

// The lines that differ, as bytes. Lines that only come or only go can often slide up; if they can then stand
// between two members, they do.
std::vector<Hunk> changed_lines(const Lines& before, const Lines& after) {
  const std::vector<uint32_t> old_lines = line_hashes(before);
  const std::vector<uint32_t> new_lines = line_hashes(after);
  std::vector<Hunk> hunks = diff(old_lines, new_lines);
  uint32_t previous_end = 0;
  for (Hunk& hunk : hunks) {
    const bool adds = hunk.removed.empty();
    const Range run = adds ? hunk.added : hunk.removed;
    const std::vector<uint32_t>& lines = adds ? new_lines : old_lines;
    for (uint32_t up = 0; (adds || hunk.added.empty()) && up <= hunk.removed.begin - previous_end; ++up) {
      if (up > 0 && lines[run.begin - up] != lines[run.end - up]) break;
      const uint32_t gap =
          adds ? before.starts[hunk.removed.begin - up] : after.starts[hunk.added.begin - up];
      if (member_around((adds ? before : after).outline, {gap, gap}) != nullptr) continue;
      hunk = {{hunk.removed.begin - up, hunk.removed.end - up}, {hunk.added.begin - up, hunk.added.end - up}};
      break;
    }
    previous_end = hunk.removed.end;
    hunk = {{before.starts[hunk.removed.begin], before.starts[hunk.removed.end]},
            {after.starts[hunk.added.begin], after.starts[hunk.added.end]}};
  }
  return hunks;
}

bool only_imports(std::string_view lines) {
  static const Pattern imports(
      R"(^(?:[ \t]*(?:(?:#\s*include|import|from \S+ import|using|use|require\w*)\b.*)?(?:\n|$))*$)");
  return imports.found_in(lines);
}

bool edits_only_braces(const Piece::Passage& passage, const Part::Side& side) {
  for (uint32_t at = side.atoms.begin; at < side.atoms.end; ++at) {
    if (passage.edited[at] && !is_any(passage.atoms[at].in(passage.text), {"{", "}"})) return false;
  }
  return true;
}

// A stretch of both files that starts and ends outside any comment or string, and the hunks in it.
struct Stretch {
  Range before;
  Range after;
  std::vector<Hunk> hunks;
  std::vector<bool> supports;
  const Member* member = nullptr;  // If it is just one.
};

class Cutter {
 public:
  Cutter(const std::string& path, const Language& language, std::string_view before, std::string_view after)
      : whole_{.path = path, .language = &language} {
    read(whole_.before, before);
    read(whole_.after, after);
  }

  // The bytes count from the start of the texts.
  void add(const Hunk& hunk, bool is_support) {
    Part part{{hunk.removed, atoms_within(whole_.before.atoms, hunk.removed)},
              {hunk.added, atoms_within(whole_.after.atoms, hunk.added)}};
    const AtomSpan removed = slice_of(whole_.before.atoms, part.before.atoms);
    const AtomSpan added = slice_of(whole_.after.atoms, part.after.atoms);
    if (std::ranges::equal(removed, added, {}, &Atom::hash, &Atom::hash)) return;
    const Alignment alignment = align(removed, added);
    std::fill_n(whole_.after.edited.begin() + part.after.atoms.begin, added.size(), true);
    for (uint32_t i = 0; i < removed.size(); ++i) {
      whole_.before.edited[part.before.atoms.begin + i] = alignment[i] == kNone;
      if (alignment[i] != kNone) whole_.after.edited[part.after.atoms.begin + alignment[i]] = false;
    }
    const uint32_t kept = aligned_weight(removed, alignment, {0, static_cast<uint32_t>(removed.size())});
    part.before.edited = weight_of(removed) - kept;
    part.after.edited = weight_of(added) - kept;
    const auto lines_of = [](const Piece::Passage& passage, Range bytes) {
      return std::string_view(passage.text).substr(bytes.begin, bytes.size());
    };
    const auto is_aside = [&](std::string_view lines) {
      return only_imports(lines) ||
             (is_trace(*whole_.language, trim(lines)) && std::ranges::count(lines, ';') <= 1 &&
              std::ranges::count(lines, '\n') <= 2);
    };
    part.is_support =
        (is_support && (removed.empty() || added.empty())) ||
        (is_aside(lines_of(whole_.before, hunk.removed)) && is_aside(lines_of(whole_.after, hunk.added))) ||
        (edits_only_braces(whole_.before, part.before) && edits_only_braces(whole_.after, part.after));
    whole_.parts.push_back(part);
  }

  AtomSpan old_atoms() const { return whole_.before.atoms; }

  // Parts that share no context become separate pieces.
  std::vector<Piece> pieces(uint32_t context) const {
    std::vector<Piece> pieces;
    const std::vector<Part>& parts = whole_.parts;
    for (size_t begin = 0, end = 1; begin < parts.size(); begin = end++) {
      while (end < parts.size() && parts[end].before.atoms.begin <= parts[end - 1].before.atoms.end + context)
        ++end;
      Piece& piece = pieces.emplace_back(Piece{.path = whole_.path, .language = whole_.language});
      piece.parts.assign(parts.begin() + static_cast<ptrdiff_t>(begin),
                         parts.begin() + static_cast<ptrdiff_t>(end));
      piece.before = cut(whole_.before, piece.parts, &Part::before, context);
      piece.after = cut(whole_.after, piece.parts, &Part::after, context);
    }
    return pieces;
  }

 private:
  void read(Piece::Passage& passage, std::string_view text) const {
    passage.text = text;
    passage.atoms = atoms_of(*whole_.language, text);
    passage.edited.resize(passage.atoms.size());
  }

  // Also makes the parts count from the start of what is cut.
  static Piece::Passage cut(const Piece::Passage& whole, std::vector<Part>& parts, Part::Side Part::* side,
                            uint32_t context) {
    const Range atoms = widened({(parts.front().*side).atoms.begin, (parts.back().*side).atoms.end}, context,
                                {0, static_cast<uint32_t>(whole.atoms.size())});
    Range bytes = {(parts.front().*side).bytes.begin, (parts.back().*side).bytes.end};
    if (!atoms.empty()) {
      const auto line = static_cast<uint32_t>(whole.text.rfind('\n', whole.atoms[atoms.begin].offset) + 1);
      bytes = {std::min(bytes.begin, line), std::max(bytes.end, whole.atoms[atoms.end - 1].end())};
    }
    Piece::Passage passage{
        whole.text.substr(bytes.begin, bytes.size()),
        {whole.atoms.begin() + atoms.begin, whole.atoms.begin() + atoms.end},
        {whole.edited.begin() + atoms.begin, whole.edited.begin() + atoms.end},
        bytes.begin,
        static_cast<uint32_t>(1 + std::count(whole.text.begin(), whole.text.begin() + bytes.begin, '\n'))};
    for (Atom& atom : passage.atoms) atom.offset -= bytes.begin;
    for (Part& part : parts) {
      Part::Side& moved = part.*side;
      moved.bytes = {moved.bytes.begin - bytes.begin, moved.bytes.end - bytes.begin};
      moved.atoms = {moved.atoms.begin - atoms.begin, moved.atoms.end - atoms.begin};
    }
    return passage;
  }

  Piece whole_;
};

// From the start of the member before some bytes to the end of the one after them.
Range with_neighbours(const SourceFile& file, Range bytes) {
  Range wide = {0, static_cast<uint32_t>(file.text.size())};
  for (const Member& member : file.outline.members) {
    if (member.bytes.begin < bytes.begin) wide.begin = member.bytes.begin;
    if (member.bytes.end < bytes.end) continue;
    wide.end = member.bytes.end;
    break;
  }
  return wide;
}

std::vector<Stretch> stretches_of(const SourceFile& before, const SourceFile& after,
                                  const std::vector<Hunk>& hunks) {
  std::vector<Stretch> stretches;
  for (const Hunk& hunk : hunks) {
    const Member* member = member_around(before.outline, hunk.removed);
    Range bytes = member != nullptr ? member->bytes : with_neighbours(before, hunk.removed);
    bytes = {std::min(bytes.begin, hunk.removed.begin), std::max(bytes.end, hunk.removed.end)};
    if (stretches.empty() || member != stretches.back().member ||
        bytes.begin >= stretches.back().before.end) {
      // What an earlier hunk changed is no context.
      if (!stretches.empty()) {
        bytes.begin = std::max(bytes.begin, stretches.back().hunks.back().removed.end);
        stretches.back().before.end = std::min(stretches.back().before.end, hunk.removed.begin);
      }
      stretches.push_back({.before = bytes, .member = member});
    }
    Stretch& stretch = stretches.back();
    stretch.before.end = bytes.end;
    stretch.hunks.push_back(hunk);
    const Range gap = {hunk.added.begin, hunk.added.begin};
    stretch.supports.push_back(member == nullptr ||
                               (hunk.added.empty() && member_around(after.outline, gap) == nullptr));
  }
  for (Stretch& stretch : stretches) {
    const Hunk& first = stretch.hunks.front();
    const Hunk& last = stretch.hunks.back();
    stretch.after = {first.added.begin - (first.removed.begin - stretch.before.begin),
                     last.added.end + (stretch.before.end - last.removed.end)};
  }
  return stretches;
}

std::vector<std::string> taken_for_granted(const Piece::Passage& after, std::string_view old_file) {
  constexpr size_t kMostNames = 100;
  std::set<std::string_view> used;
  for (size_t at = 0; at < after.atoms.size() && used.size() < kMostNames; ++at) {
    if (!after.edited[at] || after.atoms[at].kind != Atom::Name) continue;
    const size_t marks =
        at > 1 && after.atoms[at - 1].in(after.text) == "." ? 1
        : at > 2 && after.atoms[at - 1].in(after.text) == ">" && after.atoms[at - 2].in(after.text) == "-"
            ? 2
            : 0;
    const Atom& first =
        after.atoms[marks > 0 && after.atoms[at - marks - 1].kind == Atom::Name ? at - marks - 1 : at];
    used.insert(std::string_view(after.text).substr(first.offset, after.atoms[at].end() - first.offset));
  }
  std::erase_if(used, [&](std::string_view name) { return !has_whole_word(old_file, name); });
  return {used.begin(), used.end()};
}

// A hunk may begin inside a comment.
size_t end_of_open_comment(const Language& language, std::string_view text) {
  static const Pattern only_starred(R"(^(?:[ \t]*(?:\*(?: .*)?)?\n)*$)");
  if (!language.lexis.slash_comments) return 0;
  const size_t end = text.find("*/");
  if (end != std::string_view::npos) return end < text.find("/*") ? end + 2 : 0;
  return only_starred.found_in(text) ? text.size() : 0;
}

}  // namespace

std::vector<Piece> pieces_between(const std::string& path, const SourceFile& before,
                                  const SourceFile& after) {
  std::vector<Piece> all;
  const std::vector<uint32_t> old_starts = line_starts(before.text);
  const std::vector<uint32_t> new_starts = line_starts(after.text);
  for (const Stretch& stretch : stretches_of(before, after,
                                             changed_lines({before.text, old_starts, before.outline},
                                                           {after.text, new_starts, after.outline}))) {
    Cutter cutter(path, *(after.language != nullptr ? after : before).language,
                  std::string_view(before.text).substr(stretch.before.begin, stretch.before.size()),
                  std::string_view(after.text).substr(stretch.after.begin, stretch.after.size()));
    for (size_t i = 0; i < stretch.hunks.size(); ++i) {
      const auto [removed, added] = stretch.hunks[i];
      cutter.add({{removed.begin - stretch.before.begin, removed.end - stretch.before.begin},
                  {added.begin - stretch.after.begin, added.end - stretch.after.begin}},
                 stretch.supports[i]);
    }
    for (Piece& piece : cutter.pieces(stretch.member != nullptr ? kContextAtoms : kLooseContextAtoms)) {
      piece.before.offset += stretch.before.begin;
      piece.after.offset += stretch.after.begin;
      piece.before.line += line_at(old_starts, stretch.before.begin);
      piece.after.line += line_at(new_starts, stretch.after.begin);
      piece.takes_for_granted = taken_for_granted(piece.after, before.text);
      piece.in_one_member = stretch.member != nullptr;
      piece.heading = piece.in_one_member ? heading_of(cutter.old_atoms()) : 0;
      all.push_back(std::move(piece));
    }
  }
  return all;
}

std::vector<Piece> pieces_of_hunk(const std::string& path, std::string_view before, std::string_view after,
                                  std::string_view heading, std::array<uint32_t, 2> lines) {
  const Language& language = *language_of_path(path);
  before.remove_prefix(end_of_open_comment(language, before));
  after.remove_prefix(end_of_open_comment(language, after));
  Cutter cutter(path, language, before, after);
  for (const Hunk& hunk : changed_lines({before, line_starts(before), {}}, {after, line_starts(after), {}}))
    cutter.add(hunk, before.empty() || after.empty());
  std::vector<Piece> pieces = cutter.pieces(kContextAtoms);
  for (Piece& piece : pieces) {
    piece.heading = heading_of(atoms_of(language, heading));
    piece.before.line += lines[0] - 1;
    piece.after.line += lines[1] - 1;
  }
  return pieces;
}

}  // namespace dejabug
