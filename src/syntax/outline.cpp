#include "syntax/outline.h"

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr size_t kMaxContainerDepth = 32;
constexpr size_t kMaxHeaderBytes = 2000;
constexpr std::array<std::string_view, 16> kContinuations = {
    "else", "elif",  "elseif", "except", "catch", "finally", "while",      "as",
    "from", "where", "get",    "set",    "by",    "in",      "instanceof", "satisfies"};

// Finds the tokens that matter to nesting, passing over comments, literals and directives.
class Lexer {
 public:
  Lexer(const Lexis& lexis, std::string_view text) : lexis_(lexis), text_(text) {
    for (const char byte : std::string_view("(){}[]/#")) stops_[static_cast<unsigned char>(byte)] = true;
    for (const Quote& quote : lexis.quotes) stops_[static_cast<unsigned char>(quote.open[0])] = true;
  }

  size_t position() const { return at_; }
  int depth() const { return depth_; }

  // The next word, literal or mark; empty at the end.
  std::string_view next() {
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

  // Moves past the bracket that returns to `depth`, and tells whether a function could stand before it.
  bool skip_to_depth(int depth) {
    const size_t begin = at_;
    while (depth_ > depth && at_ < text_.size()) {
      while (at_ < text_.size() && !stops_[static_cast<unsigned char>(text_[at_])]) ++at_;
      if (at_ < text_.size() && !skip_trivia()) next();
    }
    return text_.substr(begin, at_ - begin).find_first_of("{>") != std::string_view::npos;
  }

 private:
  bool at(std::string_view mark) const { return text_.substr(at_).starts_with(mark); }

  void skip_past(std::string_view mark, size_t from) {
    at_ = std::min(text_.find(mark, from), text_.size() - mark.size()) + mark.size();
  }

  char previous_mark() const {
    const size_t found = at_ == 0 ? std::string_view::npos : text_.find_last_not_of(" \t", at_ - 1);
    return found == std::string_view::npos ? '\n' : text_[found];
  }

  bool skip_trivia() {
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
  void skip_comment() {
    const size_t shortest_end = at_ + 4;
    do {
      skip_past("/", at_ + (at_ + 4 == shortest_end ? 3 : 0));
    } while (at_ < text_.size() && text_[at_ - 2] != '*');
  }

  // Each branch of a conditional starts from the same depth.
  void skip_directive() {
    at_ = std::min(text_.find_first_not_of("# \t", at_), text_.size());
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
  }

  bool skip_literal() {
    if (!stops_[static_cast<unsigned char>(text_[at_])]) return false;
    if (lexis_.regex_literals && text_[at_] == '/') {
      return std::string_view("(,=:[!&|?{;\n").find(previous_mark()) != std::string_view::npos &&
             skip_quoted({"/", "/", Quote::OneLine});
    }
    const auto quote = std::ranges::find_if(lexis_.quotes, [&](const Quote& q) { return at(q.open); });
    return quote != lexis_.quotes.end() && skip_quoted(*quote);
  }

  bool skip_quoted(const Quote& quote) {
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

  const Lexis& lexis_;
  std::string_view text_;
  std::array<bool, 256> stops_{};
  size_t at_ = 0;
  int depth_ = 0;
  std::vector<int> branch_depths_;
};

class Splitter {
 public:
  Splitter(const Language& language, std::string_view text)
      : lexis_(language.lexis), text_(text), lexer_(lexis_, text), keywords_(words_of(lexis_.containers)) {
    outline_.surrounds.push_back({std::string(lexis_.preamble), ""});
  }

  // False if the brackets do not balance.
  bool split() {
    for (std::string_view token = lexer_.next(); !token.empty(); token = lexer_.next()) {
      const auto begin = static_cast<uint32_t>(token.data() - text_.data());
      if (lexis_.nesting == Nesting::Indentation) {
        follow_indentation(token, begin);
      } else if (token == "}" && !open_.empty()) {
        finish_member();
        open_.pop_back();
        continue;
      } else if (member_.may_end && starts_member(token, begin)) {
        finish_member();
      }
      take(token, begin);
      if (lexer_.depth() != container_depth()) return false;
    }
    finish_member();
    return lexer_.depth() == 0;
  }

  Outline outline() && { return std::move(outline_); }

 private:
  struct Pending {
    Range bytes;
    size_t indent = 0;
    std::string_view previous;
    bool has_keyword = false;
    bool has_parameters = false;
    bool has_body = false;
    bool assigns = false;
    bool in_annotation = false;
    bool declares_parameters = false;  // As old C does, between the parenthesis and the body.
    bool may_end = false;
  };
  struct Container {
    uint32_t surround;
    size_t indent;
  };

  int container_depth() const {
    return lexis_.nesting == Nesting::Braces ? static_cast<int>(open_.size()) : 0;
  }
  uint32_t surround() const { return open_.empty() ? 0 : open_.back().surround; }

  // Where the line starts, if only blanks stand before `position` on it.
  uint32_t with_indent(uint32_t position) const {
    uint32_t begin = position;
    while (begin > 0 && (text_[begin - 1] == ' ' || text_[begin - 1] == '\t')) --begin;
    return begin == 0 || text_[begin - 1] == '\n' ? begin : position;
  }

  bool on_new_line(uint32_t position) const {
    return text_.substr(member_.bytes.end, position - member_.bytes.end).find('\n') != std::string_view::npos;
  }

  static bool continues(std::string_view token) {
    return std::ranges::find(kContinuations, token) != kContinuations.end();
  }

  bool starts_member(std::string_view token, uint32_t begin) const {
    if (continues(token)) return false;
    if (member_.previous == ";") return true;
    return on_new_line(begin) &&
           (is_word_byte(token[0]) || token == "@" || token == "#" || token == "[" || token == "~");
  }

  void follow_indentation(std::string_view token, uint32_t begin) {
    if (member_.bytes.empty() || !on_new_line(begin) || member_.previous == "\\") return;
    const size_t indent = begin - with_indent(begin);
    if (indent > member_.indent) {
      if (member_.has_keyword && !member_.has_body && can_open()) {
        open_container("");
      } else {
        member_.has_body = true;
      }
      return;
    }
    const bool decorated = !member_.has_body && !member_.has_keyword && trim(pending_text()).starts_with('@');
    if (indent == member_.indent && (decorated || continues(token))) return;
    finish_member();
    while (!open_.empty() && indent <= open_.back().indent) open_.pop_back();
  }

  void take(std::string_view token, uint32_t begin) {
    if (member_.bytes.empty()) {
      member_.bytes.begin = with_indent(begin);
      member_.indent = begin - member_.bytes.begin;
    }
    member_.bytes.end = static_cast<uint32_t>(lexer_.position());
    const bool opens_container = token == "{" && lexis_.nesting == Nesting::Braces && member_.has_keyword &&
                                 !member_.has_parameters && !member_.has_body && !member_.assigns;
    if (opens_container && can_open()) {
      open_container("}");
      return;
    }
    if (lexer_.depth() > container_depth()) {
      member_.has_parameters |= token == "(" && !member_.in_annotation;
      member_.has_body |= (lexer_.skip_to_depth(container_depth()) && token != "[" &&
                           !member_.in_annotation && lexis_.nesting == Nesting::Braces) ||
                          token == "{";
      member_.bytes.end = static_cast<uint32_t>(lexer_.position());
      token = text_.substr(member_.bytes.end - 1, 1);
    }
    note(token);
  }

  void note(std::string_view token) {
    const bool is_word = is_word_byte(token[0]);
    member_.has_keyword |= is_word && std::ranges::find(keywords_, token) != keywords_.end();
    member_.assigns |= token == "=";
    member_.has_body |=
        (token == ">" && member_.assigns && (member_.previous == "=" || member_.previous == "-")) ||
        (token == "=" && member_.has_parameters) || token == "def" || token == "lambda";
    member_.in_annotation =
        token == "@" || (member_.in_annotation && (is_word ? member_.previous.size() == 1 : token == "."));
    member_.declares_parameters |= lexis_.directives && is_word && member_.previous == ")";
    if (token == "}") member_.declares_parameters = false;
    member_.may_end = token == "}" || (token == ";" && !member_.declares_parameters);
    member_.previous = token;
  }

  std::string_view pending_text() const { return text_.substr(member_.bytes.begin, member_.bytes.size()); }

  bool can_open() const {
    return open_.size() < kMaxContainerDepth && member_.bytes.size() < kMaxHeaderBytes;
  }

  void open_container(std::string_view closing) {
    const Surround outer = outline_.surrounds[surround()];
    const bool has_preamble = member_.bytes.begin == 0;
    open_.push_back({static_cast<uint32_t>(outline_.surrounds.size()), member_.indent});
    outline_.surrounds.push_back(
        {(has_preamble ? "" : outer.opening) + std::string(pending_text()) + "\n",
         "\n" + std::string(closing) + (lexis_.directives ? ";" : "") + outer.closing});
    member_ = {};
  }

  void finish_member() {
    if (member_.has_body || member_.assigns) {
      outline_.members.push_back({.bytes = member_.bytes,
                                  .surround = surround(),
                                  .may_hold_function = member_.has_body,
                                  .assigns = member_.assigns});
    }
    member_ = {};
  }

  const Lexis& lexis_;
  std::string_view text_;
  Lexer lexer_;
  std::vector<std::string_view> keywords_;
  Outline outline_;
  std::vector<Container> open_;
  Pending member_;
};

Outline with_keys_and_lines(Outline outline, const Language& language, std::string_view text) {
  std::vector<uint64_t> seeds;
  seeds.reserve(outline.surrounds.size());
  for (const Surround& surround : outline.surrounds) {
    seeds.push_back(hash_bytes(surround.opening, hash_bytes(language.name)));
  }
  uint32_t line = 1;
  uint32_t counted_to = 0;
  for (Member& member : outline.members) {
    line += std::count(text.begin() + counted_to, text.begin() + member.bytes.begin, '\n');
    counted_to = member.bytes.begin;
    member.line = line;
    member.key = hash_bytes(text.substr(member.bytes.begin, member.bytes.size()), seeds[member.surround]);
  }
  return outline;
}

}  // namespace

Outline whole_outline(const Language& language, std::string_view text) {
  return with_keys_and_lines({{Member{.bytes = {0, static_cast<uint32_t>(text.size())}}}, {Surround{}}},
                             language, text);
}

Outline outline_of(const Language& language, std::string_view text) {
  const bool too_hard = std::ranges::any_of(words_of(language.lexis.too_hard), [&](std::string_view mark) {
    return text.find(mark) != std::string_view::npos;
  });
  if (language.lexis.nesting != Nesting::Unsplit && !too_hard) {
    Splitter splitter(language, text);
    if (splitter.split()) return with_keys_and_lines(std::move(splitter).outline(), language, text);
  }
  return whole_outline(language, text);
}

}  // namespace dejabug
