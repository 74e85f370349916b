#pragma once

#include <re2/re2.h>

#include <map>
#include <string_view>

namespace dejabug {

// A regular expression over bytes, matched in linear time. Thread-safe.
class Pattern : public RE2 {
 public:
  explicit Pattern(std::string_view expression) : RE2({expression.data(), expression.size()}, options()) {}

  bool found_in(std::string_view text) const { return PartialMatch({text.data(), text.size()}, *this); }

 private:
  static Options options() {
    Options options(Latin1);
    options.set_log_errors(false);
    return options;
  }
};

// For an expression that is a constant of the program, and so is told by its address. Each thread compiles it
// once.
inline const Pattern& cached_pattern(std::string_view expression) {
  thread_local std::map<const char*, Pattern> patterns;
  return patterns.try_emplace(expression.data(), expression).first->second;
}

}  // namespace dejabug
