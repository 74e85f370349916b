#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace dejabug {

// A failure that ends the command with exit status 2. The message says what failed and what to do next.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// Runs `work`, and puts `context` before the message of any Error that it throws.
template <class Work>
auto in_context(std::string_view context, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error("{}: {}", context, error.what());
  }
}

}  // namespace dejabug
