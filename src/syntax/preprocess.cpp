#include "syntax/preprocess.h"

#include <algorithm>
#include <set>

#include "base/pattern.h"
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
  MacroEraser(const Language& language, std::string& text)
      : text_(text),
        words_(language.words),
        lexer_(language, text),
        containers_(words_of(language.lexis.containers)) {}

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
    if (next.is({words_.after_class_name}) ||
        (next.is({words_.operator_word}) && !has_type && !at(index + 2).is_word()) ||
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
      if (angles <= 0 && (item.is({"=", words_.operator_word}) || (item.word == ":" && has_parameters)))
        return;
      angles += static_cast<int>(item.word == "<") - static_cast<int>(item.word == ">" && angles > 0);
      const bool is_macro = looks_like_macro(item.word);
      const bool has_type =
          previous.is({"*", "&"}) || (previous.is_word() && !is_listed(words_.before_type, previous.word));
      const bool is_constraint = is_macro && angles > 0 && !item.arguments.empty() && previous.is({",", "<"});
      const bool is_attribute = is_macro && has_parameters && !previous.is({">", "<", ":", ","});
      if (is_constraint || is_attribute || (is_macro && is_specifier(index, has_type)) ||
          (is_listed(words_.ignored_labels, item.word) && at(index + 1).word == ":")) {
        fill(is_constraint && previous.word == "," ? previous.word.begin() : item.word.begin(), item.end(),
             ' ');
      } else {
        has_parameters |= !item.arguments.empty() && angles == 0 && !is_macro &&
                          !is_listed(words_.attribute_calls, item.word);
        kept.push_back(item);
      }
    }
    if (kept.size() == 1 && kept[0].arguments.size() > 2 && looks_like_macro(kept[0].word) &&
        !class_names_.contains(kept[0].word))
      name_by_arguments(kept[0].arguments);
    header_ = std::move(kept);
  }

  std::string& text_;
  const Words& words_;
  Lexer lexer_;
  std::vector<std::string_view> containers_;
  std::vector<Item> header_;
  std::set<std::string_view> class_names_;
};

std::string without_annotations(const Language& language, std::string_view text) {
  std::string result(text);
  Lexer lexer(language, text);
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

// Blanks what only wraps members, as `cfg_unix! { }` and `export { }` do.
void erase_wrappers(const Language& language, std::string& text) {
  const Lexis& lexis = language.lexis;
  if (text.find(lexis.macro_items.empty() ? lexis.export_word : "!") == std::string::npos) return;
  const std::string original = text;
  Lexer lexer(language, original);
  std::vector<bool> is_wrapper;
  std::string_view previous;
  size_t start = 0;  // Of the member, past its attributes.
  bool is_container = false;
  for (std::string_view token; !(token = lexer.next()).empty(); previous = token) {
    const size_t at = token.data() - original.data();
    if (previous.empty() || is_any(previous, {";", "{", "}", "]"})) start = at;
    is_container =
        (is_container && !is_any(previous, {";", "{", "}", "="})) || is_listed(lexis.containers, token);
    if (token == lexis.export_word && start == at) overwrite(text, at, lexer.position(), ' ');
    if (token == "}" && !is_wrapper.empty()) {
      if (is_wrapper.back()) text[at] = ' ';
      is_wrapper.pop_back();
    } else if (token == "{" && wraps_members(language, previous, std::string_view(original).substr(at))) {
      overwrite(text, start, at + 1, ' ');
      is_wrapper.push_back(true);
    } else if (token == "{" && is_container) {
      is_wrapper.push_back(false);
    } else if (token == "{" || token == "(") {
      lexer.skip_to_depth(lexer.depth() - 1);
      token = token == "{" ? "}" : ")";
      is_container = false;
    }
  }
}

void erase_unreadable(const Lexis& lexis, std::string& text) {
  re2::StringPiece rest(text);
  for (re2::StringPiece part; RE2::FindAndConsume(&rest, cached_pattern(lexis.unreadable), &part);)
    overwrite(text, part.data() - text.data(), part.data() - text.data() + part.size(), ' ');
}

std::optional<SyntaxTree> parse_branches(const Language& language, std::string_view text, Branches branches,
                                         const Parsing& parsing) {
  const Lexis& lexis = language.lexis;
  std::string plain = lexis.blanks_annotations ? without_annotations(language, text)
                      : lexis.directives && text.find('#') != std::string_view::npos
                          ? without_directives(text, branches)
                          : std::string(text);
  if (!lexis.macro_items.empty() || !lexis.export_word.empty()) erase_wrappers(language, plain);
  if (!lexis.unreadable.empty()) erase_unreadable(lexis, plain);
  if (lexis.macros) MacroEraser(language, plain).erase();
  return parsing.at_once ? parse(language, plain) : parse_in_pieces(language, plain, parsing.cache);
}

}  // namespace

bool has_branches(std::string_view text) {
  static const Pattern branch(R"(#[ \t]*el)");
  return branch.found_in(text);
}

bool wraps_members(const Language& language, std::string_view previous, std::string_view rest) {
  const Lexis& lexis = language.lexis;
  if (!lexis.export_word.empty() && previous == lexis.export_word) return true;
  if (lexis.macro_items.empty() || previous != "!") return false;
  Lexer ahead(language, rest);
  ahead.next();
  ahead.skip_to_depth(0);
  return rest.substr(0, ahead.position()).find(lexis.macro_items) != std::string_view::npos;
}

bool looks_like_macro(std::string_view word) {
  const bool is_upper_case =
      std::ranges::all_of(word, [](char byte) { return is_word_byte(byte) && (byte < 'a' || byte > 'z'); });
  return word.starts_with("__") || (is_upper_case && word.size() > 3);
}

std::optional<SyntaxTree> parse_source(const Language& language, std::string_view text,
                                       const Parsing& parsing) {
  std::optional<SyntaxTree> tree = parse_branches(language, text, Branches::All, parsing);
  if (language.lexis.directives && tree && tree->errors > 0 && has_branches(text)) {
    std::optional<SyntaxTree> first = parse_branches(language, text, Branches::First, parsing);
    if (first && first->errors < tree->errors) return first;
  }
  return tree;
}

}  // namespace dejabug
