#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "detect/findings.h"

namespace dejabug {

// A line of code to show. Its text points into what it was made from.
struct ExcerptLine {
  enum Mark : char { Same = ' ', Removed = '-', Added = '+', Gap = '.', Focus = '>' };

  Mark mark;
  uint32_t old_number = 0;  // 0 where the line is not on that side.
  uint32_t new_number = 0;
  std::string_view text;
};

using Excerpt = std::vector<ExcerptLine>;

// Some code, and the number of its first line.
struct Code {
  std::string_view text;
  uint32_t first_line = 1;

  Code(std::string_view code, uint32_t line) : text(code), first_line(line) {}
  Code(const PlacedFunction& function)
      : Code(function->text, function.start_line) {}  // NOLINT(google-explicit-constructor)
};

enum class Blanks : uint8_t { Ignore, Compare };

// The lines that differ, with `context` lines around them and a Gap between distant ones.
Excerpt diff_excerpt(Code before, Code after, uint32_t context, Blanks blanks = Blanks::Ignore);

Excerpt whole_excerpt(Code code);

// The place's lines, marked Focus, with `context` lines of its function around them.
Excerpt place_excerpt(const Place& place, uint32_t context);

// Cuts it to `lines` and a Gap, and removes the indentation that all lines share.
Excerpt tidy(Excerpt excerpt, size_t lines);

}  // namespace dejabug
