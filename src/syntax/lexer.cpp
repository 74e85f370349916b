#include "syntax/lexer.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace dejabug {

Lexer::Lexer(const Language& language, std::string_view text, Directives directives)
    : language_(language),
      lexis_(language.lexis),
      skips_directives_(lexis_.directives && directives == SkipDirectives),
      text_(text) {
  stops_['-'] = lexis_.dash_comments;
  for (const char byte : std::string_view("(){}[]/#")) stops_[static_cast<unsigned char>(byte)] = true;
  for (const Quote& quote : lexis_.quotes) stops_[static_cast<unsigned char>(quote.open[0])] = true;
}

std::string_view Lexer::next() {
  while (at_ < text_.size() && skip_trivia()) {
  }
  const size_t begin = at_;
  if (at_ == text_.size() || skip_literal()) return text_.substr(begin, at_ - begin);
  if (!skip_bracket() && is_word_byte(text_[at_++])) {
    while (at_ < text_.size() && is_word_byte(text_[at_])) ++at_;
    // A raw string may have a prefix, as in u8R"( )" or br"".
    if (at_ - begin <= 3 && at_ - begin > 1 && (at("\"") || at("#")) &&
        lower_case(text_.substr(at_ - 1, 1)) == "r") {
      --at_;
      if (!skip_literal()) ++at_;
    }
  }
  return text_.substr(begin, at_ - begin);
}

bool Lexer::skip_to_depth(int depth) {
  const size_t begin = at_;
  while (depth_ > depth && at_ < text_.size()) {
    while (at_ < text_.size() && !stops_[static_cast<unsigned char>(text_[at_])]) ++at_;
    if (at_ == text_.size() || (!at("[[") && skip_bracket()) || skip_trivia()) continue;
    // The last letter of a word such as `ERR"` does not open a raw string.
    while (is_word_byte(text_[at_]) && at_ > begin && is_word_byte(text_[at_ - 1])) --at_;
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
    do skip_past("\n", at_);
    while (lexis_.macros && at_ < text_.size() && text_[at_ - 2] == '\\');
  } else if (lexis_.dash_comments && at("--")) {
    skip_past(at("--[[") ? "]]" : "\n", at_);
  } else if (lexis_.slash_comments && at("/*")) {
    skip_comment();
  } else if (skips_directives_ && byte == '#' && previous_mark() == '\n') {
    skip_directive();
  } else {
    return false;
  }
  return true;
}

// Searches for the slash, since documentation comments are full of stars.
void Lexer::skip_comment() {
  size_t unused = at_ += 2;  // A star before this belongs to the last opening or closing mark.
  for (int depth = 1; depth > 0;) {
    const size_t slash = text_.find('/', at_);
    lost_ |= slash == std::string_view::npos;
    at_ = std::min(slash, text_.size() - 1) + 1;
    if (slash == std::string_view::npos) return;
    if (slash > unused && text_[slash - 1] == '*') {
      --depth;
      unused = at_;
    } else if (lexis_.nested_comments && at("*")) {
      ++depth;
      unused = ++at_;
    }
  }
}

// Each branch of a conditional starts from the same depth.
void Lexer::skip_directive() {
  const auto begin = static_cast<uint32_t>(at_);
  at_ = std::min(text_.find_first_not_of("# \t", at_), text_.size());
  const bool defines = at(language_.words.macro_word);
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
  // Once it is lost, searching the rest again for each quote would take quadratic time.
  if (lost_ || !stops_[static_cast<unsigned char>(text_[at_])]) return false;
  if (lexis_.regex_literals && text_[at_] == '/') return skip_regex();
  // Ruby's $' and ?" are no quotes.
  if (!lexis_.block_end.empty() && at_ > 0 &&
      (text_[at_ - 1] == '$' || (text_[at_ - 1] == '?' && at_ > 1 && text_[at_ - 2] == ' ')))
    return false;
  const auto quote = std::ranges::find_if(lexis_.quotes, [&](const Quote& q) { return at(q.open); });
  if (quote == lexis_.quotes.end()) return false;
  if (quote->kind == Quote::Delimited) return skip_delimited(*quote);
  if (quote->kind == Quote::Bracketed) return skip_bracketed();
  return quote->kind == Quote::HereDocument ? skip_here_document(*quote) : skip_quoted(*quote);
}

// Where a value must follow, `/` and `%` start a literal. Elsewhere they divide.
bool Lexer::expects_operand() const {
  const char mark = previous_mark();
  if (!is_word_byte(mark))
    return std::string_view("(,=:[!&|?{;\n~+-*%^>").find(mark) != std::string_view::npos;
  const size_t end = text_.find_last_not_of(" \t", at_ - 1) + 1;
  size_t begin = end;
  while (begin > 0 && is_word_byte(text_[begin - 1])) --begin;
  // Ruby needs no parentheses for a call: `split /,/` has a blank on only one side.
  const bool is_argument = !lexis_.block_end.empty() && end < at_ && at_ + 1 < text_.size() &&
                           text_[at_ + 1] != ' ' && text_[at_ + 1] != '=';
  return is_argument || is_listed(language_.words.before_regex, text_.substr(begin, end - begin));
}

bool Lexer::skip_regex() {
  // In JSX, `<a b={c}/>` closes a tag.
  if (!expects_operand() || (at("/>") && lexis_.block_end.empty() && previous_mark() != '(')) return false;
  bool in_class = false;
  for (size_t end = at_ + 1; end < text_.size() && text_[end] != '\n'; ++end) {
    if (text_[end] == '\\') {
      ++end;
    } else if (text_[end] == '/' && !in_class) {
      at_ = end + 1;
      return true;
    } else if (text_[end] == '[' || text_[end] == ']') {
      in_class = text_[end] == '[' && lexis_.block_end.empty();
    }
  }
  return false;
}

bool Lexer::skip_delimited(const Quote& quote) {
  constexpr size_t kMaxDelimiter = 16;
  const std::string_view head = text_.substr(at_ + quote.open.size(), kMaxDelimiter + 1);
  if (head.find('(') == std::string_view::npos) return false;
  const size_t end = text_.find(")" + std::string(head.substr(0, head.find('('))) + "\"", at_);
  lost_ |= end == std::string_view::npos;
  if (end != std::string_view::npos) at_ = end + head.find('(') + 2;
  return end != std::string_view::npos;
}

bool Lexer::skip_bracketed() {
  constexpr std::string_view kPairs = "()[]{}<>||!!//";
  size_t end = at_ + 1;
  if (end < text_.size() && std::string_view("qQwWiIrsx").find(text_[end]) != std::string_view::npos) ++end;
  const size_t pair = end < text_.size() ? kPairs.find(text_[end]) : std::string_view::npos;
  if (pair == std::string_view::npos || pair % 2 != 0 || !expects_operand()) return false;
  for (int depth = 1; ++end < text_.size();) {
    if (text_[end] == '\\') {
      ++end;
    } else if (text_[end] == kPairs[pair + 1] && --depth == 0) {
      at_ = end + 1;
      return true;
    } else if (text_[end] == kPairs[pair]) {
      ++depth;
    }
  }
  lost_ = true;
  return false;
}

// The position of the brace that closes the code inside a string.
size_t Lexer::end_of_interpolation(size_t brace) {
  constexpr int kMaxNesting = 32;
  lost_ |= interpolations_ == kMaxNesting;
  if (lost_) return text_.size();
  const size_t start = std::exchange(at_, brace);
  const int outer_depth = depth_;
  ++interpolations_;
  skip_bracket();
  skip_to_depth(outer_depth);
  --interpolations_;
  lost_ |= std::exchange(depth_, outer_depth) != outer_depth;
  return std::exchange(at_, start) - 1;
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
      // A string of three quotes may end with a fourth of its own.
      while (quote.close.size() == 3 && quote.kind == Quote::Raw && at(quote.close.substr(2))) ++at_;
      return true;
    } else if (!quote.interpolation.empty() && text_.substr(end).starts_with(quote.interpolation)) {
      const bool is_escaped = quote.interpolation == "{" && text_.substr(end).starts_with("{{");
      end = is_escaped ? end + 1 : end_of_interpolation(end + quote.interpolation.find('{'));
    }
  }
  lost_ |= !one_line;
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
