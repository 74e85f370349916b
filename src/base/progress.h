#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

namespace dejabug {

// Writes one line to standard error.
void notice(std::string_view message);

// Told of work that has taken a while: what it is, and how much of how much is done. The last call has all
// done.
using ProgressListener = std::function<void(const std::string& activity, size_t done, size_t total)>;

// For a front end that shows progress itself. Call it before any work starts.
void listen_to_progress(ProgressListener listener);

// A bar on standard error, once the work has taken half a second. Off a terminal it prints one line.
// Not thread-safe.
class Progress {
 public:
  enum Audience : unsigned char { Everywhere, OnlyOnTerminal };

  Progress(std::string activity, size_t total, Audience audience = Everywhere);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance();

 private:
  std::string activity_;
  size_t total_;
  size_t done_ = 0;
  bool on_terminal_;
  bool shown_;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace dejabug
