#include "base/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "base/text.h"

namespace dejabug {
namespace {

using namespace std::chrono_literals;
constexpr size_t kBarWidth = 24;

// A closed standard error must not end the command, as fmt::print would.
void write_error(const std::string& text) {
  std::fputs(text.c_str(), stderr);
}

ProgressListener progress_listener;

}  // namespace

void listen_to_progress(ProgressListener listener) {
  progress_listener = std::move(listener);
}

void notice(std::string_view message) {
  write_error(fmt::format("dejabug: {}\n", printable(message)));
}

Progress::Progress(std::string activity, size_t total, Audience audience)
    : activity_(std::move(activity)),
      total_(total),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      shown_(audience == OnlyOnTerminal),
      next_draw_(std::chrono::steady_clock::now() + 500ms) {}

Progress::~Progress() {
  if (shown_ && progress_listener) progress_listener(activity_, total_, total_);
  if (shown_ && on_terminal_) std::fputs("\r\033[K", stderr);
}

void Progress::advance() {
  ++done_;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + 100ms;
  if (progress_listener) {
    progress_listener(activity_, std::min(done_, total_ - 1), total_);
  } else if (on_terminal_) {
    const std::string bar(kBarWidth * done_ / std::max(total_, done_), '#');
    write_error(fmt::format("\r{} [{:<{}}] {}/{}", activity_, bar, kBarWidth, done_, total_));
  } else if (!shown_) {
    notice(fmt::format("{} ({} in all)", activity_, total_));
  }
  shown_ = true;
}

}  // namespace dejabug
