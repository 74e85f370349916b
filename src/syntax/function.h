#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/diff.h"
#include "languages/language.h"

namespace dejabug {

enum class Role : uint8_t { Syntax, Local, Name, Primitive, Constant, String };

struct Token {
  Range bytes;    // In Function::text.
  uint32_t line;  // From 0, the function's first.
  uint32_t hash;  // Of the spelling. A string's ignores its quotes and the names of locals inside it.
  Role role;
  bool filler;            // Says nothing about behaviour: a block's braces, `final`, needless parentheses.
  bool declares = false;  // A local's name where it is declared; in Python, wherever it is assigned.

  // The same for all local variables.
  uint32_t key() const { return role == Role::Local ? 1 : hash; }
  // The same for all names and literals.
  uint32_t shape() const { return role == Role::Syntax ? hash : 1; }
  // How much it says about which code this is.
  uint32_t weight() const {
    return role == Role::Syntax || role == Role::Local || role == Role::Primitive ? 1 : 4;
  }
};

// A line of the function as a pretty-printer would lay it out: a simple statement, a header such as
// `if (x) {`, or the end of a block. Every body has an end, with or without braces. Statements cover
// all tokens, in order.
struct Statement {
  enum Kind : uint8_t {
    Plain,
    End,
    Sequel,  // Continues the construct after an End, as `else {` does.
    Bare,    // A body without braces.
  };
  Range tokens;
  Kind kind;
  // Hashes of the tokens' spellings, keys and shapes, without fillers.
  uint32_t exact;
  uint32_t key;
  uint32_t shape;
  uint32_t weight;

  // Whether it says enough that finding it elsewhere is unlikely to be chance.
  bool is_distinctive() const { return weight >= 9; }
};

// A node of the compact tree, which has no punctuation or comments. Nodes are in preorder.
struct TreeNode {
  uint32_t children;
  uint32_t token;  // Of a leaf; otherwise kNone.
  uint16_t type;
};

// A unit of code, wherever it stands: a function, or else code outside functions in the same form. Immutable
// once sealed.
struct Function {
  enum Kind : uint8_t {
    Callable,
    Statements,  // A run of them, as in a script. The functions among them are left out.
    Data,        // Constants, fields or a table.
  };

  const Language* language = nullptr;
  std::string name;
  std::string text;  // From the indentation of its first line.
  std::vector<Token> tokens;
  std::vector<Statement> statements;
  std::vector<TreeNode> tree;
  Kind kind = Callable;
  bool nested = false;
  bool has_errors = false;
  uint64_t content = 0;  // Hash of the tokens and their nesting; comments and layout do not count.

  // Computes all hashes.
  void seal();

  std::string_view spelling(const Token& token) const {
    return std::string_view(text).substr(token.bytes.begin, token.bytes.size());
  }
  std::span<const Token> tokens_of(const Statement& statement) const {
    return std::span(tokens).subspan(statement.tokens.begin, statement.tokens.size());
  }
  Range all_statements() const { return {0, static_cast<uint32_t>(statements.size())}; }
  // The tokens that a range of statements covers.
  Range token_range(Range statement_range) const;
  // Lines, from 0, of a range of statements; of the statement before it if it has no tokens.
  Range line_range(Range statement_range) const;
  uint32_t line_count() const;
  // One hash of each statement: `&Statement::exact`, `key` or `shape`.
  std::vector<uint32_t> hashes(uint32_t Statement::* which) const;
  // The name without its qualifiers.
  std::string_view short_name() const;
  size_t bytes() const;

  void write(ByteWriter& writer) const;
  static Function read(ByteReader& reader);
};

using FunctionPointer = std::shared_ptr<const Function>;

// A function at its place in a file.
struct PlacedFunction {
  FunctionPointer function;
  uint32_t start_line = 0;
  uint32_t offset = 0;  // Of Function::text in the file's decoded text.

  uint32_t end_line() const { return start_line + function->line_count() - 1; }
  explicit operator bool() const { return function != nullptr; }
  const Function* operator->() const { return function.get(); }
  const Function& operator*() const { return *function; }
};

// The runs of word bytes in a text, such as the variables inside a string. The views point into `text`.
std::vector<std::string_view> words_in(std::string_view text);

// The compact tree as an s-expression, such as `(return_statement (identifier:x))`. In labels, parentheses,
// blanks, percent signs and bytes outside ASCII are percent-encoded.
std::string to_sexpr(const Function& function);

}  // namespace dejabug
