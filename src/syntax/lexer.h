#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/diff.h"
#include "languages/language.h"

namespace dejabug {

// Finds the tokens that matter to nesting, passing over comments, literals and directives.
// The arguments must outlive it.
class Lexer {
 public:
  enum Directives : uint8_t { SkipDirectives, ReadDirectives };

  Lexer(const Language& language, std::string_view text, Directives directives = SkipDirectives);

  size_t position() const { return at_; }
  int depth() const { return depth_; }
  // Whether a comment or literal never ended, which means that it was misread or the code is broken.
  bool is_lost() const { return lost_; }
  void skip_to(size_t position) { at_ = position; }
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
  bool skip_delimited(const Quote& quote);
  bool skip_bracketed();
  bool skip_regex();
  bool expects_operand() const;
  size_t end_of_interpolation(size_t brace);

  const Language& language_;
  const Lexis& lexis_;
  bool skips_directives_;
  bool lost_ = false;
  int interpolations_ = 0;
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
