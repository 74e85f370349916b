#include "report/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "base/environment.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr size_t kWidthOffTerminal = 240;
constexpr size_t kLeastCodeWidth = 20;

void check_written(bool written) {
  if (written) return;
  if (errno == EPIPE) throw ClosedPipe();
  throw Error("cannot write the output: {}", std::strerror(errno));
}

Terminal::Style style_of(ExcerptLine::Mark mark) {
  if (mark == ExcerptLine::Removed) return Terminal::Red;
  if (mark == ExcerptLine::Added) return Terminal::Green;
  return mark == ExcerptLine::Focus ? Terminal::Bold : Terminal::Plain;
}

}  // namespace

void write_output(std::string_view text) {
  check_written(std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
}

void flush_output() {
  check_written(std::fflush(stdout) == 0);
}

Terminal::Terminal() : width_(kWidthOffTerminal) {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return;
  colour_ = environment_or("NO_COLOR").empty() && environment_or("TERM") != "dumb";
  if (size.ws_col > 0) width_ = size.ws_col;
}

Terminal& Terminal::say(std::string_view text, Style style) {
  constexpr std::array<std::string_view, 7> kCodes = {"", "1", "2", "31", "32", "1;33", "36"};
  text_ += colour_ && style != Plain ? fmt::format("\033[{}m{}\033[0m", kCodes[style], printable(text))
                                     : printable(text);
  return *this;
}

Terminal& Terminal::line(std::string_view text, Style style) {
  say(text, style).text_ += '\n';
  return *this;
}

std::string Terminal::clipped(std::string_view code, size_t margin) const {
  std::string text = printable(code);
  size_t room = std::max(width_, margin + kLeastCodeWidth) - margin;
  if (text.size() <= room) return text;
  for (room -= 3; room > 0 && (text[room] & 0xc0) == 0x80;) --room;
  return text.substr(0, room) + "...";
}

void Terminal::show(const Excerpt& excerpt) {
  constexpr size_t kMargin = 10;
  for (const ExcerptLine& code : excerpt) {
    if (code.mark == ExcerptLine::Gap) {
      line("    ...", Dim);
      continue;
    }
    say(fmt::format("{:>7} ", code.new_number != 0 ? code.new_number : code.old_number), Dim);
    const char mark = code.mark == ExcerptLine::Same ? '|' : static_cast<char>(code.mark);
    line(code.text.empty() ? std::string(1, mark) : fmt::format("{} {}", mark, clipped(code.text, kMargin)),
         style_of(code.mark));
  }
}

}  // namespace dejabug
