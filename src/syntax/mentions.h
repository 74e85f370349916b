// The names that a text mentions, read without parsing it, so that macros and whole headers are covered too.
#pragma once

#include <string_view>
#include <vector>

#include "base/diff.h"
#include "languages/language.h"

namespace dejabug {

struct Mention {
  static constexpr int kNoCall = -1;
  static constexpr int kAnyArguments = -2;  // A declaration that ends in `...`.

  std::string_view name;
  std::string_view receiver;  // The `a` of `a.name`, `a->name`, `a[i].name` or `a().name`.
  std::string_view previous;  // The word or mark before it.
  std::string_view next;
  uint32_t offset = 0;
  int arguments = kNoCall;
  Range braces = {0, kNone};  // The bytes of the innermost pair around it.
  char bracket = 0;           // The innermost one around it.
  bool is_member = false;
  bool is_key = false;  // As in `f(name=1)` or `{name: 1}`.
};

// In order. The views point into `text`.
std::vector<Mention> mentions_in(const Language& language, std::string_view text);

// The branches of a text's #if directives, as ranges of bytes. An include guard is none.
class Conditionals {
 public:
  Conditionals(const Language& language, std::string_view text);

  // Whether the code at `offset` is compiled whenever that at `user` is.
  bool is_there_for(uint32_t offset, uint32_t user) const;

 private:
  std::vector<Range> branches_;
};

}  // namespace dejabug
