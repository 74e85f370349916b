#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/diff.h"
#include "syntax/language.h"

namespace dejabug {

// Finds the tokens that matter to nesting, passing over comments, literals and directives.
// The arguments must outlive it.
class Lexer {
 public:
  Lexer(const Lexis& lexis, std::string_view text);

  size_t position() const { return at_; }
  int depth() const { return depth_; }
  // The #define directives that `next` has passed.
  const std::vector<Range>& macros() const { return macros_; }

  // The next word, literal or mark; empty at the end.
  std::string_view next();
  // Moves past the bracket that returns to `depth`, and tells whether a function could stand before it.
  bool skip_to_depth(int depth);

 private:
  bool at(std::string_view mark) const {
    return at_ < text_.size() && text_[at_] == mark[0] && text_.substr(at_).starts_with(mark);
  }
  bool skip_bracket() {
    const char byte = text_[at_];
    const int step = static_cast<int>(byte == '(' || byte == '[' || byte == '{') -
                     static_cast<int>(byte == ')' || byte == ']' || byte == '}');
    depth_ += step;
    at_ += step != 0 ? 1 : 0;
    return step != 0;
  }

  void skip_past(std::string_view mark, size_t from);
  char previous_mark() const;
  bool skip_trivia();
  void skip_comment();
  void skip_directive();
  bool skip_literal();
  bool skip_here_document(const Quote& quote);
  bool skip_quoted(const Quote& quote);

  const Lexis& lexis_;
  std::string_view text_;
  std::array<bool, 256> stops_{};
  size_t at_ = 0;
  int depth_ = 0;
  std::vector<int> branch_depths_;
  std::vector<Range> macros_;
};

// Counts words and marks, of which no token has less than one.
bool may_have_tokens(std::string_view text, size_t wanted);

}  // namespace dejabug
