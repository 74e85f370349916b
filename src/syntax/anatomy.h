#pragma once

#include <map>
#include <string>
#include <vector>

#include "syntax/function.h"
#include "syntax/mentions.h"

namespace dejabug {

// What a function's tree says about each of its tokens: what is declared there, and what stands around it.
// Tokens are given by their position. The function must outlive it.
class Anatomy {
 public:
  // How sure a local is to exist at one of its uses.
  enum Reach : uint8_t { Undeclared, DeclaredEarlier, InScope };

  explicit Anatomy(const Function& function);

  const Function& function() const { return function_; }
  // Empty outside the function.
  std::string_view spelling(uint32_t token) const {
    return token < function_.tokens.size() ? function_.spelling(function_.tokens[token]) : "";
  }
  uint32_t statement_of(uint32_t token) const { return statements_[token]; }
  uint32_t blocks_around(uint32_t token) const;

  // The declaration that a use of a local refers to, or else an earlier one of its name, or else kNone.
  uint32_t declaration_of(uint32_t token) const;
  Reach reach_of(uint32_t token) const;
  // The tokens that give a declared local its type, or restrict it, as `const` does.
  std::vector<const Token*> type_of(uint32_t declaration) const;

  // The tokens before the body of the innermost function or closure around the token.
  Range header_around(uint32_t token) const;
  // A header's words for the result, joined by spaces; empty where there are none.
  std::string result_type(Range header) const;
  // The type of the innermost loop or switch around the token; empty if there is none.
  std::string_view loop_around(uint32_t token) const;

 private:
  struct Node {
    uint32_t parent;
    Range tokens;  // From the first to the last that has a leaf.
    bool holds_block = false;
  };

  template <class Test>
  uint32_t innermost(uint32_t token, const Test& test) const;
  bool is(uint32_t node, uint32_t traits) const;
  bool is_in_scope(uint32_t declaration, uint32_t token) const;
  Range declarator_around(uint32_t declaration) const;

  const Function& function_;
  Conditionals conditionals_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> leaves_;  // For each token its leaf, or else the nearest that follows.
  std::vector<uint32_t> statements_;
  std::multimap<uint32_t, uint32_t> declarations_;  // By the hash of the name.
};

}  // namespace dejabug
