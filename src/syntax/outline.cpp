#include "syntax/outline.h"

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "base/text.h"
#include "syntax/lexer.h"

namespace dejabug {
namespace {

constexpr size_t kMaxContainerDepth = 32;
constexpr size_t kMaxHeaderBytes = 2000;
constexpr std::array<std::string_view, 18> kContinuations = {
    "else",  "elif", "elseif", "except", "catch", "finally",    "while",     "as",      "from",
    "where", "get",  "set",    "by",     "in",    "instanceof", "satisfies", "extends", "implements"};

class Splitter {
 public:
  Splitter(const Language& language, std::string_view text)
      : lexis_(language.lexis),
        text_(text),
        lexer_(lexis_, text),
        keywords_(words_of(lexis_.containers)),
        has_closures_(!language.nodes.closures.empty()) {
    outline_.surrounds.push_back({std::string(lexis_.preamble), ""});
  }

  // False if the brackets do not balance.
  bool split() {
    for (std::string_view token = lexer_.next(); !token.empty(); token = lexer_.next()) {
      const auto begin = static_cast<uint32_t>(token.data() - text_.data());
      const bool by_indentation = lexis_.nesting == Nesting::Indentation;
      if (by_indentation ? ends_container(token, begin) : token == "}" && !open_.empty()) {
        finish_member();
        open_.pop_back();
        continue;
      }
      if (by_indentation) {
        if (!follow_indentation(token, begin)) return false;
      } else if (member_.may_end && starts_member(token, begin)) {
        finish_member();
      }
      take(token, begin);
      if (lexer_.depth() != container_depth()) return false;
    }
    finish_member();
    for (const Range macro : lexer_.macros())
      outline_.members.push_back({.bytes = macro, .may_hold_function = false, .assigns = true});
    std::ranges::stable_sort(outline_.members, {}, [](const Member& member) { return member.bytes.begin; });
    return lexer_.depth() == 0 && (lexis_.block_end.empty() || open_.empty());
  }

  Outline outline() && { return std::move(outline_); }

 private:
  struct Pending {
    Range bytes;
    size_t indent = 0;
    std::string_view first;
    std::string_view previous;
    int angles = 0;         // Open in the header, as in `template <class T = int>`.
    uint32_t name_end = 0;  // Of the word after its keyword.
    bool has_keyword = false;
    bool has_constructor = false;
    bool has_parameters = false;
    bool has_body = false;
    bool assigns = false;
    bool in_annotation = false;
    bool declares_parameters = false;  // As old C does, between the parenthesis and the body.
    bool may_end = false;
    bool awaits_end = false;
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

  bool continues(std::string_view token) const {
    if (!lexis_.block_end.empty())
      return token == lexis_.block_end || is_any(token, {"else", "elsif", "when", "in", "rescue", "ensure"});
    return std::ranges::find(kContinuations, token) != kContinuations.end();
  }

  bool starts_member(std::string_view token, uint32_t begin) const {
    if (continues(token)) return false;
    if (member_.previous == ";") return true;
    if (!on_new_line(begin)) return false;
    if (member_.previous != "}") {
      const std::string_view line =
          text_.substr(begin, text_.substr(begin, kMaxHeaderBytes).find('\n')).substr(0, kMaxHeaderBytes);
      const bool is_constructor = member_.has_keyword && !member_.has_constructor &&
                                  line.find("constructor") != std::string_view::npos;
      if (token == "[" || begin - with_indent(begin) > member_.indent || is_constructor) return false;
    }
    return is_word_byte(token[0]) || is_any(token, {"@", "#", "[", "~"});
  }

  bool ends_container(std::string_view token, uint32_t begin) const {
    const uint32_t line = with_indent(begin);
    return token == lexis_.block_end && !open_.empty() && begin - line == open_.back().indent && line > 0 &&
           text_[line - 1] == '\n';
  }

  // False if the indentation contradicts the words that end blocks.
  bool follow_indentation(std::string_view token, uint32_t begin) {
    if (member_.bytes.empty() || !on_new_line(begin) || member_.previous == "\\") return true;
    const size_t indent = begin - with_indent(begin);
    const bool has_ends = !lexis_.block_end.empty();
    if (indent > member_.indent) {
      if (has_ends && is_any(trim(pending_text()), {"private", "protected", "public"})) {
        finish_member();
      } else if (member_.has_keyword && !member_.has_body && can_open()) {
        open_container(lexis_.block_end);
      } else {
        member_.has_body = true;
      }
      return true;
    }
    const bool decorated = !has_ends && !member_.has_body && !member_.has_keyword && member_.first == "@";
    if (indent == member_.indent && (decorated || continues(token))) return true;
    if (has_ends && (continues(token) || (member_.awaits_end && member_.previous != lexis_.block_end)))
      return false;
    finish_member();
    while (!has_ends && !open_.empty() && indent <= open_.back().indent) open_.pop_back();
    return true;
  }

  void take(std::string_view token, uint32_t begin) {
    if (member_.bytes.empty()) {
      member_.first = token;
      member_.bytes.begin = with_indent(begin);
      member_.indent = begin - member_.bytes.begin;
    }
    member_.bytes.end = static_cast<uint32_t>(lexer_.position());
    const bool opens_body = token == "{" && lexis_.nesting == Nesting::Braces && can_open();
    if (opens_body && member_.has_keyword && !member_.has_parameters && !member_.has_body &&
        !member_.assigns) {
      open_container("}");
      return;
    }
    if (opens_body && wraps_functions()) {
      open_.push_back({surround(), member_.indent});
      member_ = {};
      return;
    }
    if (lexer_.depth() > container_depth()) {
      const bool is_aside = member_.in_annotation || member_.angles > 0 || token == "[";
      if (token == "(" && !is_aside)
        (opens_constructor() ? member_.has_constructor : member_.has_parameters) = true;
      const bool may_hold_function = lexer_.skip_to_depth(container_depth());
      member_.has_body |= (may_hold_function && !is_aside) || token == "{";
      member_.bytes.end = static_cast<uint32_t>(lexer_.position());
      token = text_.substr(member_.bytes.end - 1, 1);
    }
    note(token);
  }

  // As in `class Point(val x: Int)`. In C, `struct point f(int x)` is a function.
  bool opens_constructor() const {
    return member_.has_keyword && lexis_.optional_semicolons && !is_keyword(member_.previous);
  }

  bool is_keyword(std::string_view token) const {
    return std::ranges::find(keywords_, token) != keywords_.end();
  }

  // Whether the brace just read opens a macro call such as `cfg_unix! { fn f() {} }`.
  bool wraps_functions() const {
    if (lexis_.macro_items.empty() || member_.previous != "!" || member_.assigns) return false;
    const std::string_view rest = text_.substr(member_.bytes.end - 1);
    Lexer ahead(lexis_, rest);
    ahead.next();
    ahead.skip_to_depth(0);
    return rest.substr(0, ahead.position()).find(lexis_.macro_items) != std::string_view::npos;
  }

  bool may_end_after(std::string_view token) const {
    if (token == "}" || token == ";") return !member_.declares_parameters;
    const bool is_whole = member_.has_body || member_.assigns || member_.has_parameters ||
                          member_.name_end > 0 ||
                          is_any(member_.first, {"import", "package", "'use strict'", "\"use strict\""});
    const bool ends_operand =
        token.size() > 1 || is_word_byte(token[0]) || is_any(token, {")", "]"}) ||
        (token == ">" && member_.previous != "=" && member_.previous != "-" && member_.angles == 0);
    return lexis_.optional_semicolons && is_whole && ends_operand && !member_.in_annotation;
  }

  void note(std::string_view token) {
    const bool is_word = is_word_byte(token[0]);
    if (token == "<" && !member_.assigns &&
        pending_text().substr(0, kMaxHeaderBytes).find("operator") == std::string_view::npos)
      ++member_.angles;
    if (token == ">" && member_.angles > 0) --member_.angles;
    if (is_word && member_.has_keyword && member_.name_end == 0) member_.name_end = member_.bytes.end;
    if (is_word && !is_any(member_.previous, {".", "enum"}) && is_keyword(token)) {
      member_.has_keyword = true;
      // What came before was a macro.
      if (token == "namespace" && lexis_.directives) member_.has_parameters = member_.has_body = false;
    }
    member_.awaits_end |= token == "do" || (token == "def" && !member_.assigns);
    member_.awaits_end &= token != "=" || member_.previous != ")";
    member_.assigns |= token == "=" && member_.angles == 0;
    member_.has_body |=
        (token == ">" && member_.assigns && (member_.previous == "=" || member_.previous == "-")) ||
        (token == "=" && member_.has_parameters) || token == "def" || token == "lambda";
    member_.in_annotation =
        token == "@" || (member_.in_annotation && (is_word ? member_.previous.size() == 1 : token == "."));
    member_.declares_parameters |= lexis_.directives && is_word && member_.previous == ")";
    if (token == "}") member_.declares_parameters = false;
    member_.may_end = may_end_after(token);
    member_.previous = token;
  }

  std::string_view pending_text() const { return text_.substr(member_.bytes.begin, member_.bytes.size()); }

  bool can_open() const {
    return open_.size() < kMaxContainerDepth && member_.bytes.size() < kMaxHeaderBytes;
  }

  void open_container(std::string_view closing) {
    const Surround outer = outline_.surrounds[surround()];
    const bool has_preamble = member_.bytes.begin == 0;
    // An error in a constructor's header would spoil every member.
    const std::string header =
        member_.has_constructor && member_.name_end > 0
            ? std::string(pending_text().substr(0, member_.name_end - member_.bytes.begin)) + " {"
            : std::string(pending_text());
    open_.push_back({static_cast<uint32_t>(outline_.surrounds.size()), member_.indent});
    outline_.surrounds.push_back(
        {(has_preamble ? "" : outer.opening) + header + "\n",
         "\n" + std::string(closing) + (lexis_.directives ? ";" : "") + outer.closing});
    member_ = {};
  }

  void finish_member() {
    if (member_.has_body || member_.assigns) {
      outline_.members.push_back(
          {.bytes = member_.bytes,
           .surround = surround(),
           .may_hold_function =
               member_.has_body && (has_closures_ || !member_.assigns || member_.has_parameters),
           .assigns = member_.assigns});
    }
    member_ = {};
  }

  const Lexis& lexis_;
  std::string_view text_;
  Lexer lexer_;
  std::vector<std::string_view> keywords_;
  bool has_closures_;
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
  if (!too_hard) {
    Splitter splitter(language, text);
    if (splitter.split()) return with_keys_and_lines(std::move(splitter).outline(), language, text);
  }
  return whole_outline(language, text);
}

}  // namespace dejabug
