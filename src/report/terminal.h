#pragma once

#include <string>
#include <string_view>

#include "report/excerpt.h"

namespace dejabug {

// Writes to standard output. Throws Error if that fails, and ClosedPipe if the reader has gone.
void write_output(std::string_view text);
void flush_output();

class ClosedPipe : public std::exception {};

// Builds text for standard output. All text passes through `printable`; colour and clipping apply only on
// a terminal.
class Terminal {
 public:
  enum Style : uint8_t { Plain, Bold, Dim, Red, Green, Yellow, Cyan };

  Terminal();

  Terminal& say(std::string_view text, Style style = Plain);
  Terminal& line(std::string_view text = "", Style style = Plain);
  void show(const Excerpt& excerpt);

  const std::string& text() const { return text_; }

 private:
  std::string clipped(std::string_view code, size_t margin) const;

  bool colour_ = false;
  size_t width_;
  std::string text_;
};

}  // namespace dejabug
