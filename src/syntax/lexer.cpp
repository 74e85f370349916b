#include "syntax/lexer.h"

#include <algorithm>
#include <utility>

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
  if (!skip_bracket() && is_word_byte(text_[at_++])) {
    while (at_ < text_.size() && is_word_byte(text_[at_])) ++at_;
  }
  return text_.substr(begin, at_ - begin);
}

bool Lexer::skip_to_depth(int depth) {
  const size_t begin = at_;
  while (depth_ > depth && at_ < text_.size()) {
    while (at_ < text_.size() && !stops_[static_cast<unsigned char>(text_[at_])]) ++at_;
    if (at_ == text_.size() || skip_bracket() || skip_trivia()) continue;
    next();
  }
  return std::any_of(text_.begin() + begin, text_.begin() + at_,
                     [](char byte) { return byte == '{' || byte == '>'; });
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
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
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
  if (quote == lexis_.quotes.end()) return false;
  return quote->kind == Quote::HereDocument ? skip_here_document(*quote) : skip_quoted(*quote);
}

// The literal runs to the next line that starts with its name, and takes the rest of its first line along.
bool Lexer::skip_here_document(const Quote& quote) {
  const size_t begin = std::min(text_.find_first_not_of("'\"", at_ + quote.open.size()), text_.size());
  const std::string_view name(text_.begin() + begin,
                              std::find_if_not(text_.begin() + begin, text_.end(), is_word_byte));
  if (name.empty() || (quote.open.size() == 2 && std::isupper(static_cast<unsigned char>(name[0])) == 0))
    return false;
  const size_t line_end = std::min(text_.find('\n', begin), text_.size());
  const std::string_view rest = text_.substr(begin, line_end - begin);
  depth_ += static_cast<int>(std::ranges::count(rest, '(') - std::ranges::count(rest, ')'));
  for (at_ = line_end; at_ < text_.size(); at_ = std::min(text_.find('\n', at_), text_.size())) {
    at_ = std::min(text_.find_first_not_of(" \t\n", at_), text_.size());
    const size_t end = at_ + name.size();
    if (!at(name) || (end < text_.size() && is_word_byte(text_[end]))) continue;
    at_ = end;
    return true;
  }
  depth_ = -1;  // It never ends, so nothing here can be trusted to balance.
  return true;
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

bool may_have_tokens(std::string_view text, size_t wanted) {
  if (text.size() < wanted) return false;
  size_t count = 0;
  bool in_word = false;
  for (size_t i = 0; i < text.size() && count < wanted; ++i) {
    const bool was_in_word = std::exchange(in_word, is_word_byte(text[i]));
    count += static_cast<size_t>(in_word ? !was_in_word : text[i] > ' ');
  }
  return count >= wanted;
}

}  // namespace dejabug
