#include "syntax/mentions.h"

#include <algorithm>

#include "base/pattern.h"
#include "base/text.h"
#include "syntax/lexer.h"

namespace dejabug {
namespace {

class MentionReader {
 public:
  MentionReader(const Language& language, std::string_view text)
      : text_(text), lexis_(language.lexis), words_(language.words) {
    Lexer lexer(language, text, Lexer::ReadDirectives);
    for (std::string_view lexeme = lexer.next(); !lexeme.empty(); lexeme = lexer.next()) {
      // The lexer gives marks one at a time.
      const bool joins =
          !lexemes_.empty() && lexemes_.back().end() == lexeme.begin() &&
          is_any({lexemes_.back().begin(), lexeme.end()}, {"->", "::", "==", "=>", "..", "...", "?."});
      if (joins) lexeme = {lexemes_.back().begin(), lexeme.end()};
      if (joins) lexemes_.pop_back();
      lexemes_.push_back(lexeme);
    }
  }

  std::vector<Mention> read() && {
    for (size_t i = 0; i < lexemes_.size(); ++i) {
      const std::string_view lexeme = lexemes_[i];
      if (is_any(lexeme, {"(", "[", "{"})) {
        open_.push_back(
            {lexeme[0], i > 0 && is_name(at(i - 1)) ? mentions_.size() - 1 : SIZE_MAX, i, unbraced_.size()});
      } else if (is_any(lexeme, {")", "]", "}"}) && !open_.empty()) {
        close(i);
      } else if (lexeme == "," && !open_.empty() && at(i + 1) != ")") {
        ++open_.back().commas;
      } else if (is_name(lexeme)) {
        add(i);
      }
    }
    return std::move(mentions_);
  }

 private:
  struct Open {
    char bracket;
    size_t callee;  // The mention before it, if any.
    size_t position;
    size_t first_inside;  // In `unbraced_`.
    int commas = 0;
  };

  static bool is_name(std::string_view lexeme) {
    return std::ranges::all_of(lexeme, is_word_byte) && (lexeme[0] < '0' || lexeme[0] > '9');
  }

  std::string_view at(size_t index) const { return index < lexemes_.size() ? lexemes_[index] : ""; }

  uint32_t offset_of(size_t index) const { return static_cast<uint32_t>(at(index).data() - text_.data()); }

  void close(size_t index) {
    const Open open = open_.back();
    open_.pop_back();
    for (; open.bracket == '{' && unbraced_.size() > open.first_inside; unbraced_.pop_back())
      mentions_[unbraced_.back()].braces = {offset_of(open.position), offset_of(index)};
    last_closed_ = open.callee == SIZE_MAX ? "" : mentions_[open.callee].name;
    if (open.bracket != '(' || open.callee == SIZE_MAX) return;
    const bool is_empty =
        index == open.position + 1 || (index == open.position + 2 && at(index - 1) == words_.no_parameters);
    mentions_[open.callee].arguments = is_empty                 ? 0
                                       : at(index - 1) == "..." ? Mention::kAnyArguments
                                                                : open.commas + 1;
  }

  void add(size_t index) {
    Mention& mention =
        mentions_.emplace_back(Mention{.name = at(index), .previous = at(index - 1), .next = at(index + 1)});
    mention.offset = offset_of(index);
    unbraced_.push_back(mentions_.size() - 1);
    mention.bracket = open_.empty() ? '\0' : open_.back().bracket;
    mention.is_member =
        is_any(mention.previous, {".", "::", "?."}) || (words_.arrow_selects && mention.previous == "->");
    if (mention.is_member)
      mention.receiver = is_any(at(index - 2), {")", "]"}) ? last_closed_ : at(index - 2);
    mention.is_key = (mention.bracket == '(' && is_any(mention.previous, {"(", ","}) &&
                      is_any(mention.next, {"=", ":"})) ||
                     (mention.bracket == '{' && lexis_.nesting != Nesting::Indentation &&
                      is_any(mention.previous, {"{", ","}) && mention.next == ":");
  }

  std::string_view text_;
  const Lexis& lexis_;
  const Words& words_;
  std::vector<std::string_view> lexemes_;
  std::vector<Open> open_;
  std::string_view last_closed_;
  std::vector<Mention> mentions_;
  std::vector<size_t> unbraced_;  // The mentions whose braces have not closed yet.
};

}  // namespace

std::vector<Mention> mentions_in(const Language& language, std::string_view text) {
  return MentionReader(language, text).read();
}

Conditionals::Conditionals(const Language& language, std::string_view text) {
  static const Pattern directive(
      R"((?m)^[ \t]*(#)[ \t]*(if|el|endif)(ndef +\w+\s+# *define +\w+[ \t]*1?$)?)");
  if (!language.lexis.directives) return;
  std::vector<uint32_t> starts;
  re2::StringPiece rest(text.data(), text.size());
  re2::StringPiece mark;
  for (std::string word, guard; RE2::FindAndConsume(&rest, directive, &mark, &word, &guard);) {
    const auto offset = static_cast<uint32_t>(mark.data() - text.data());
    if (word != "if") {
      // A function's text may start inside a conditional.
      const uint32_t start = starts.empty() ? 0 : starts.back();
      if (start != kNone) branches_.push_back({start, offset});
      if (!starts.empty()) starts.pop_back();
    }
    if (word != "endif") starts.push_back(guard.empty() ? offset : kNone);
  }
  for (const uint32_t start : starts) branches_.push_back({start, kNone});
}

bool Conditionals::is_there_for(uint32_t offset, uint32_t user) const {
  return std::ranges::none_of(
      branches_, [&](Range branch) { return branch.contains(offset) && !branch.contains(user); });
}

}  // namespace dejabug
