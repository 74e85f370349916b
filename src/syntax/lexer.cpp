#include "syntax/lexer.h"

#include <algorithm>

#include "base/text.h"

namespace dejabug {

Lexer::Lexer(const Lexis& lexis, std::string_view text) : lexis_(lexis), text_(text) {
  for (const char byte : std::string_view("(){}[]/#")) stops_[static_cast<unsigned char>(byte)] = true;
  for (const Quote& quote : lexis.quotes) stops_[static_cast<unsigned char>(quote.open[0])] = true;
}

std::string_view Lexer::next() {
  while (at_ < text_.size() && skip_trivia()) {
  }
  const size_t begin = at_;
  if (at_ == text_.size() || skip_literal()) return text_.substr(begin, at_ - begin);
  const char byte = text_[at_++];
  if (is_word_byte(byte)) {
    while (at_ < text_.size() && is_word_byte(text_[at_])) ++at_;
  } else if (byte == '(' || byte == '[' || byte == '{') {
    ++depth_;
  } else if (byte == ')' || byte == ']' || byte == '}') {
    --depth_;
  }
  return text_.substr(begin, at_ - begin);
}

bool Lexer::skip_to_depth(int depth) {
  const size_t begin = at_;
  while (depth_ > depth && at_ < text_.size()) {
    while (at_ < text_.size() && !stops_[static_cast<unsigned char>(text_[at_])]) ++at_;
    if (at_ < text_.size() && !skip_trivia()) next();
  }
  return text_.substr(begin, at_ - begin).find_first_of("{>") != std::string_view::npos;
}

bool Lexer::at(std::string_view mark) const {
  return text_.substr(at_).starts_with(mark);
}

void Lexer::skip_past(std::string_view mark, size_t from) {
  at_ = std::min(text_.find(mark, from), text_.size() - mark.size()) + mark.size();
}

char Lexer::previous_mark() const {
  const size_t found = at_ == 0 ? std::string_view::npos : text_.find_last_not_of(" \t", at_ - 1);
  return found == std::string_view::npos ? '\n' : text_[found];
}

bool Lexer::skip_trivia() {
  const char byte = text_[at_];
  if (byte == ' ' || byte == '\n' || byte == '\t' || byte == '\f' || byte == '\r') {
    ++at_;
  } else if ((lexis_.slash_comments && at("//")) || (lexis_.hash_comments && byte == '#' && !at("#["))) {
    skip_past("\n", at_);
  } else if (lexis_.slash_comments && at("/*")) {
    skip_comment();
  } else if (lexis_.directives && byte == '#' && previous_mark() == '\n') {
    skip_directive();
  } else {
    return false;
  }
  return true;
}

// Searches for the slash, since documentation comments are full of stars.
void Lexer::skip_comment() {
  const size_t shortest_end = at_ + 4;
  do {
    skip_past("/", at_ + (at_ + 4 == shortest_end ? 3 : 0));
  } while (at_ < text_.size() && text_[at_ - 2] != '*');
}

// Each branch of a conditional starts from the same depth.
void Lexer::skip_directive() {
  const auto begin = static_cast<uint32_t>(at_);
  at_ = std::min(text_.find_first_not_of("# \t", at_), text_.size());
  const bool defines = at("define");
  if (at("if")) {
    branch_depths_.push_back(depth_);
  } else if (at("el") && !branch_depths_.empty()) {
    depth_ = branch_depths_.back();
  } else if (at("endif") && !branch_depths_.empty()) {
    branch_depths_.pop_back();
  }
  while (at_ < text_.size() && text_[at_] != '\n') {
    if (at("/*")) {
      skip_comment();
    } else if (at("//")) {
      at_ = std::min(text_.find('\n', at_), text_.size());
    } else if (text_[at_] != '"' || !skip_literal()) {
      at_ = std::min(at_ + (text_[at_] == '\\' ? 2 : 1), text_.size());
    }
  }
  if (defines) macros_.push_back({begin, static_cast<uint32_t>(at_)});
}

bool Lexer::skip_literal() {
  if (!stops_[static_cast<unsigned char>(text_[at_])]) return false;
  if (lexis_.regex_literals && text_[at_] == '/') {
    return std::string_view("(,=:[!&|?{;\n").find(previous_mark()) != std::string_view::npos &&
           skip_quoted({"/", "/", Quote::OneLine});
  }
  const auto quote = std::ranges::find_if(lexis_.quotes, [&](const Quote& q) { return at(q.open); });
  return quote != lexis_.quotes.end() && skip_quoted(*quote);
}

bool Lexer::skip_quoted(const Quote& quote) {
  size_t end = at_ + quote.open.size();
  // An apostrophe may also start a lifetime or separate digits.
  const bool one_character = quote.kind == Quote::Character && end < text_.size() && text_[end] != '\\' &&
                             static_cast<unsigned char>(text_[end]) < 0x80;
  const size_t limit = one_character ? std::min(end + 2, text_.size()) : text_.size();
  const bool one_line = quote.kind == Quote::OneLine || quote.kind == Quote::Character;
  for (; end < limit && !(one_line && text_[end] == '\n'); ++end) {
    if (text_[end] == '\\' && quote.kind != Quote::Raw) {
      ++end;
    } else if (text_[end] == quote.close[0] && text_.substr(end).starts_with(quote.close)) {
      at_ = end + quote.close.size();
      return true;
    }
  }
  return false;
}

}  // namespace dejabug
