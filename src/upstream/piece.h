// A fix as pieces of code before and after it. Commits and patch files both take this form.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/source_file.h"
#include "upstream/atoms.h"

namespace dejabug {

// Neighbouring lines that the fix changed.
struct Part {
  struct Side {
    Range bytes;          // Of whole lines.
    Range atoms;          // Of those lines. Where there are none, the gap.
    uint32_t edited = 0;  // The weight of the atoms that the other side lacks.
  };

  Side before;
  Side after;
  // It says little about where the bug is: it adds or removes a whole function or declaration, or edits only
  // imports, braces or a log line.
  bool is_support = false;

  // Code that a part only removes is as much gone where it never was, so its absence proves less.
  bool writes_lines() const { return !after.atoms.empty(); }
};

// Some parts that stand close together, and the code around them.
struct Piece {
  struct Passage {
    std::string text;
    Atoms atoms;
    std::vector<bool> edited;  // By atom.
    uint32_t offset = 0;       // In its file, if the whole file is known.
    uint32_t line = 1;
  };

  std::string path;
  const Language* language = nullptr;
  Passage before;
  Passage after;
  std::vector<Part> parts;
  // The names and fields, such as `config.count`, that its new code uses and its file had before.
  std::vector<std::string> takes_for_granted;
  uint32_t heading = 0;        // See `heading_of`; 0 if it is unknown.
  bool in_one_member = false;  // Then its counterpart is in one too.
};

// Leaves out changes to comments and layout. A file that did not exist has no text.
std::vector<Piece> pieces_between(const std::string& path, const SourceFile& before, const SourceFile& after);

// The same for a hunk of a patch, with the line that git puts after its numbers, and the first line of each
// side.
std::vector<Piece> pieces_of_hunk(const std::string& path, std::string_view before, std::string_view after,
                                  std::string_view heading, std::array<uint32_t, 2> lines);

}  // namespace dejabug
