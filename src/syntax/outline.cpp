#include "syntax/outline.h"

#include <algorithm>

#include "base/hash.h"
#include "base/pattern.h"
#include "base/text.h"
#include "syntax/lexer.h"
#include "syntax/preprocess.h"

namespace dejabug {
namespace {

constexpr size_t kMaxContainerDepth = 32;
constexpr size_t kMaxHeaderBytes = 2000;

class Splitter {
 public:
  Splitter(const Language& language, std::string_view text)
      : language_(language),
        lexis_(language.lexis),
        words_(language.words),
        text_(text),
        lexer_(language, text),
        keywords_(words_of(lexis_.containers)) {
    if (text.starts_with(trim(lexis_.preamble))) lexer_.skip_to(trim(lexis_.preamble).size());
    outline_.surrounds.push_back({std::string(lexis_.preamble), ""});
  }

  // False if the brackets do not balance.
  bool split() {
    for (std::string_view token = lexer_.next(); !token.empty(); token = lexer_.next()) {
      const auto begin = static_cast<uint32_t>(token.data() - text_.data());
      const bool by_indentation = lexis_.nesting == Nesting::Indentation;
      if (by_indentation ? ends_container(token, begin) : token == "}" && !open_.empty()) {
        finish_member();
        close_container();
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
      outline_.members.push_back({.bytes = macro, .may_hold_unit = false, .assigns = true});
    std::ranges::stable_sort(outline_.members, {}, [](const Member& member) { return member.bytes.begin; });
    return !lexer_.is_lost() && lexer_.depth() == 0 && (lexis_.block_end.empty() || open_.empty());
  }

  Outline outline() && { return std::move(outline_); }

 private:
  struct Pending {
    Range bytes;
    size_t indent = 0;
    size_t tokens = 0;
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

  bool continues(std::string_view token) const { return is_listed(words_.continuations, token); }

  bool starts_member(std::string_view token, uint32_t begin) const {
    if (continues(token)) return false;
    if (member_.previous == ";") return true;
    if (!on_new_line(begin))
      return member_.previous == "}" && is_word_byte(token[0]) && !member_.assigns &&
             is_listed(lexis_.definers, member_.first);
    if (member_.previous != "}") {
      const std::string_view line =
          text_.substr(begin, text_.substr(begin, kMaxHeaderBytes).find('\n')).substr(0, kMaxHeaderBytes);
      const bool is_constructor = member_.has_keyword && !member_.has_constructor &&
                                  line.find(words_.constructor_word) != std::string_view::npos;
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
      if (has_ends && is_listed(words_.access_labels, trim(pending_text()))) {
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
    while (!has_ends && !open_.empty() && indent <= open_.back().indent) close_container();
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
    if (opens_body && !member_.assigns && wraps_members(language_, member_.previous, text_.substr(begin))) {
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

  bool may_end_after(std::string_view token) const {
    if (token == "}" || token == ";") return !member_.declares_parameters;
    const bool is_whole = member_.has_body || member_.assigns || member_.has_parameters ||
                          member_.name_end > 0 || is_listed(words_.whole_lines, member_.first) ||
                          (member_.tokens > 2 && member_.first != "@" && !member_.has_keyword &&
                           is_listed(lexis_.definers, member_.first));
    const bool ends_operand =
        token.size() > 1 || is_word_byte(token[0]) || is_any(token, {")", "]"}) ||
        (token == ">" && member_.previous != "=" && member_.previous != "-" && member_.angles == 0);
    return lexis_.optional_semicolons && is_whole && ends_operand && !member_.in_annotation;
  }

  void note(std::string_view token) {
    const bool is_word = is_word_byte(token[0]);
    ++member_.tokens;
    if (token == "<" && !member_.assigns &&
        pending_text().substr(0, kMaxHeaderBytes).find(words_.operator_word) == std::string_view::npos)
      ++member_.angles;
    if (token == ">" && member_.angles > 0) --member_.angles;
    if (is_word && member_.has_keyword && member_.name_end == 0) member_.name_end = member_.bytes.end;
    if (is_word && !is_any(member_.previous, {".", words_.enum_word}) && is_keyword(token)) {
      member_.has_keyword = true;
      // What came before was a macro.
      if (token == words_.namespace_word && lexis_.directives)
        member_.has_parameters = member_.has_body = false;
    }
    member_.awaits_end |=
        token == words_.opens_block || (is_listed(words_.opens_body, token) && !member_.assigns);
    member_.awaits_end &= token != "=" || member_.previous != ")";
    member_.assigns |= token == "=" && member_.angles == 0;
    member_.has_body |=
        (token == ">" && member_.assigns && (member_.previous == "=" || member_.previous == "-")) ||
        (token == "=" && member_.has_parameters) || is_listed(words_.opens_body, token);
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
    run_is_open_ = false;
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

  void close_container() {
    open_.pop_back();
    run_is_open_ = false;
  }

  void finish_member() {
    if (member_.bytes.empty()) return;
    const bool has_statements =
        open_.empty() ? lexis_.scripting != Scripting::Nowhere : lexis_.scripting == Scripting::AlsoInClasses;
    const bool in_run = has_statements && !stands_alone(language_, pending_text());
    const bool assigns = member_.assigns || is_listed(words_.groupers, member_.first);
    if (in_run && run_is_open_) {
      outline_.members.back().bytes.end = member_.bytes.end;
    } else if (in_run || member_.has_body || member_.awaits_end || assigns) {
      outline_.members.push_back({.bytes = member_.bytes, .surround = surround(), .assigns = assigns});
    }
    run_is_open_ = in_run;
    member_ = {};
  }

  const Language& language_;
  const Lexis& lexis_;
  const Words& words_;
  std::string_view text_;
  Lexer lexer_;
  std::vector<std::string_view> keywords_;
  bool run_is_open_ = false;  // The last member is a run of statements that the next may join.
  Outline outline_;
  std::vector<Container> open_;
  Pending member_;
};

Outline single_member(std::string_view text) {
  return {{Member{.bytes = {0, static_cast<uint32_t>(text.size())}}}, {Surround{}}};
}

Outline cut_if_sure(const Language& language, std::string_view text) {
  const bool too_hard = std::ranges::any_of(words_of(language.lexis.too_hard), [&](std::string_view mark) {
    return text.find(mark) != std::string_view::npos;
  });
  if (too_hard || language.lexis.nesting == Nesting::Uncut) return single_member(text);
  Splitter splitter(language, text);
  return splitter.split() ? std::move(splitter).outline() : single_member(text);
}

// Joins what `cut` gives for each part of the text that is code.
template <class Cut>
Outline cut_code(const Language& language, std::string_view text, const Cut& cut) {
  if (!language.lexis.script_tags) return cut(text);
  static const Pattern script(
      R"((?s)<!--.*?-->|<script(?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?>(.*?)</script\s*>)");
  Outline all;
  re2::StringPiece rest(text.data(), text.size());
  for (re2::StringPiece code; RE2::FindAndConsume(&rest, script, &code);) {
    if (code.empty()) continue;
    Outline part = cut({code.data(), code.size()});
    const auto offset = static_cast<uint32_t>(code.data() - text.data());
    for (Member& member : part.members) {
      member.bytes = {member.bytes.begin + offset, member.bytes.end + offset};
      member.surround += all.surrounds.size();
      all.members.push_back(member);
    }
    std::ranges::move(part.surrounds, std::back_inserter(all.surrounds));
  }
  return all;
}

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

bool stands_alone(const Language& language, std::string_view code) {
  code = trim(code);
  const auto* word_end = std::ranges::find_if_not(code, is_word_byte);
  const std::string_view first = code.substr(0, std::max<size_t>(word_end - code.begin(), 1));
  const size_t line_end = code.substr(0, kMaxHeaderBytes).find('\n');
  return is_listed(language.lexis.definers, first) ||
         (line_end != std::string_view::npos &&
          cached_pattern(language.words.closure_marks).found_in(code.substr(0, line_end)));
}

Outline whole_outline(const Language& language, std::string_view text) {
  return with_keys_and_lines(cut_code(language, text, single_member), language, text);
}

Outline outline_of(const Language& language, std::string_view text) {
  const auto cut = [&](std::string_view code) { return cut_if_sure(language, code); };
  return with_keys_and_lines(cut_code(language, text, cut), language, text);
}

}  // namespace dejabug
