#include "syntax/preprocess.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "syntax/lexer.h"

namespace dejabug {
namespace {

enum class Branches : uint8_t { All, First };

// The grammars accept directives only between statements, so they are blanked, keeping every offset.
std::string without_directives(std::string_view text, Branches branches) {
  std::string result(text);
  std::vector<bool> in_later_branch = {false};
  bool continued = false;
  for (const std::string_view line : split_lines(text)) {
    const size_t first = line.find_first_not_of(" \t");
    const bool starts_directive = first != std::string_view::npos && line[first] == '#';
    if (starts_directive) {
      const std::string_view name = trim(line.substr(first + 1));
      if (name.starts_with("if")) in_later_branch.push_back(in_later_branch.back());
      if (name.starts_with("el")) in_later_branch.back() = true;
      if (name.starts_with("endif")) in_later_branch.pop_back();
      // A member may start inside a conditional.
      if (in_later_branch.empty()) in_later_branch.push_back(false);
    }
    const bool is_directive = starts_directive || continued;
    if (is_directive || (branches == Branches::First && in_later_branch.back())) {
      // A comment that starts here may run on.
      const size_t comment =
          is_directive && line.find("*/") == std::string_view::npos ? line.find("/*") : line.size();
      std::fill_n(result.begin() + (line.data() - text.data()), std::min(comment, line.size()), ' ');
    }
    continued = is_directive && line.ends_with('\\');
  }
  return result;
}

void overwrite(std::string& text, size_t begin, size_t end, char byte) {
  std::replace_if(text.data() + begin, text.data() + end, [](char old) { return old != '\n'; }, byte);
}

// A token of a declaration, with the bracketed text that follows it directly, if any.
struct Item {
  std::string_view word;
  std::string_view arguments;

  bool is(std::initializer_list<std::string_view> options) const { return is_any(word, options); }
  bool is_word() const { return !word.empty() && is_word_byte(word[0]); }
  const char* end() const { return arguments.empty() ? word.end() : arguments.end(); }
};

// Blanks the macros that stand for specifiers and attributes in the headers of classes and functions.
// Bodies stay as they are, so that their tokens never depend on a guess.
class MacroEraser {
 public:
  MacroEraser(const Lexis& lexis, std::string& text)
      : text_(text), lexer_(lexis, text), containers_(words_of(lexis.containers)) {}

  void erase() {
    for (std::string_view token = lexer_.next(); !token.empty(); token = lexer_.next()) {
      if (token == "(") {
        lexer_.skip_to_depth(lexer_.depth() - 1);
        if (header_.empty() || !header_.back().arguments.empty()) header_.push_back({token});
        header_.back().arguments = {token.data(), text_.data() + lexer_.position()};
      } else if (!is_any(token, {"{", "}", ";"})) {
        header_.push_back({token});
      } else {
        if (token == "{") open_brace();
        header_.clear();
      }
    }
  }

 private:
  Item at(size_t index) const { return index < header_.size() ? header_[index] : Item{}; }

  void fill(const char* begin, const char* end, char byte) {
    overwrite(text_, begin - text_.data(), end - text_.data(), byte);
  }

  void open_brace() {
    tidy_header();
    if (!opens_container()) {
      lexer_.skip_to_depth(lexer_.depth() - 1);
      return;
    }
    for (const Item& item : header_) class_names_.insert(item.word);
  }

  bool opens_container() const {
    const auto keyword = std::ranges::find_first_of(header_.rbegin(), header_.rend(), containers_.begin(),
                                                    containers_.end(), {}, &Item::word);
    return keyword != header_.rend() && std::none_of(header_.rbegin(), keyword, [](const Item& item) {
             return item.word == "=" || !item.arguments.empty();
           });
  }

  // In `SSL_RESULT f()` the macro is the type, and in `API int f()` or `int CDECL f()` it is not.
  bool is_specifier(size_t index, bool has_type) const {
    const Item next = at(index + 1);
    if (!next.is_word()) return next.word == "~" || (next.word == "[" && at(index + 2).word == "[");
    if (next.is({"final"}) || (next.is({"operator"}) && !has_type && !at(index + 2).is_word()) ||
        (next.arguments.empty() && at(index + 2).is({"=", "["})))
      return false;
    const bool is_constructor = at(index + 2).word == ":" && at(index + 3).word != ":";
    return has_type || next.arguments.empty() || looks_like_macro(next.word) || is_constructor;
  }

  // Makes one name of what `TEST(Suite, Case) {` has in place of parameters.
  void name_by_arguments(std::string_view arguments) {
    std::string_view name = arguments.substr(1, arguments.size() - 2);
    name = name.substr(0, name.find('\n'));
    if (name.starts_with('"')) name = name.substr(0, name.find('"', 1) + 1);
    if (std::ranges::count(name, ',') > 1 && !name.starts_with('"')) name = name.substr(0, name.find(','));
    fill(arguments.begin() + 1, arguments.end() - 1, ' ');
    fill(name.begin(), name.end(), 'x');
  }

  void tidy_header() {
    std::vector<Item> kept;
    bool has_parameters = false;
    int angles = 0;
    for (size_t index = 0; index < header_.size(); ++index) {
      const Item item = at(index);
      const Item previous = kept.empty() ? Item{} : kept.back();
      if (angles <= 0 && (item.is({"=", "operator"}) || (item.word == ":" && has_parameters))) return;
      angles += static_cast<int>(item.word == "<") - static_cast<int>(item.word == ">" && angles > 0);
      const bool is_macro = looks_like_macro(item.word);
      const bool has_type =
          previous.is({"*", "&"}) ||
          (previous.is_word() && !previous.is({"static", "inline", "const", "extern", "struct", "enum"}));
      const bool is_constraint = is_macro && angles > 0 && !item.arguments.empty() && previous.is({",", "<"});
      const bool is_attribute = is_macro && has_parameters && !previous.is({">", "<", ":", ","});
      if (is_constraint || is_attribute || (is_macro && is_specifier(index, has_type)) ||
          (item.is({"slots", "Q_SLOTS"}) && at(index + 1).word == ":")) {
        fill(is_constraint && previous.word == "," ? previous.word.begin() : item.word.begin(), item.end(),
             ' ');
      } else {
        has_parameters |= !item.arguments.empty() && angles == 0 && !is_macro &&
                          !item.is({"__attribute__", "alignas", "decltype"});
        kept.push_back(item);
      }
    }
    if (kept.size() == 1 && kept[0].arguments.size() > 2 && looks_like_macro(kept[0].word) &&
        !class_names_.contains(kept[0].word))
      name_by_arguments(kept[0].arguments);
    header_ = std::move(kept);
  }

  std::string& text_;
  Lexer lexer_;
  std::vector<std::string_view> containers_;
  std::vector<Item> header_;
  std::set<std::string_view> class_names_;
};

std::string without_annotations(const Lexis& lexis, std::string_view text) {
  std::string result(text);
  Lexer lexer(lexis, text);
  for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
    const size_t begin = token.data() - text.data();
    // After a word, the mark starts a label.
    if (token != "@" || (begin > 0 && text[begin - 1] > ' ')) continue;
    const auto next_byte = [&] { return lexer.position() < text.size() ? text[lexer.position()] : ' '; };
    while (is_word_byte(next_byte()) || next_byte() == '.' || next_byte() == ':') lexer.next();
    if (next_byte() == '(' && !lexer.next().empty()) lexer.skip_to_depth(lexer.depth() - 1);
    overwrite(result, begin, lexer.position(), ' ');
  }
  return result;
}

std::optional<SyntaxTree> parse_branches(const Language& language, std::string_view text, Branches branches,
                                         PieceCache* cache) {
  std::string plain =
      text.find('#') == std::string_view::npos ? std::string(text) : without_directives(text, branches);
  if (language.lexis.macros) MacroEraser(language.lexis, plain).erase();
  return parse_in_pieces(language, plain, cache);
}

}  // namespace

bool looks_like_macro(std::string_view word) {
  const bool is_upper_case =
      std::ranges::all_of(word, [](char byte) { return is_word_byte(byte) && (byte < 'a' || byte > 'z'); });
  return word.starts_with("__") || (is_upper_case && word.size() > 3);
}

std::optional<SyntaxTree> parse_source(const Language& language, std::string_view text, PieceCache* cache) {
  if (language.lexis.blanks_annotations)
    return parse_in_pieces(language, without_annotations(language.lexis, text), cache);
  if (!language.lexis.directives) return parse_in_pieces(language, text, cache);
  std::optional<SyntaxTree> tree = parse_branches(language, text, Branches::All, cache);
  if (tree && tree->errors > 0 && text.find("#el") != std::string_view::npos) {
    std::optional<SyntaxTree> first = parse_branches(language, text, Branches::First, cache);
    if (first && first->errors < tree->errors) return first;
  }
  return tree;
}

}  // namespace dejabug
