#pragma once

#include <string>
#include <string_view>

#include "syntax/parser.h"

namespace dejabug {

constexpr size_t kMaxNameBytes = 200;

// Names the functions and scopes of a syntax tree, without qualifiers. A name is empty where there is none.
// The arguments must outlive it.
class Namer {
 public:
  Namer(const Language& language, const SyntaxTree& tree, std::string_view text)
      : language_(language), tree_(tree), nodes_(tree.nodes), text_(text) {}

  std::string own_name(uint32_t index) const;
  // Of the first constant, field or variable that the node gives a value.
  std::string data_name(uint32_t index) const;
  // The variable, field or key that a closure is given to.
  std::string assigned_name(uint32_t index) const;
  // For a closure that is an argument: what the call's result is given to, or else the words before it, as
  // in `test(reads a file)`.
  std::string name_from_context(uint32_t index) const;

 private:
  std::string_view spelling(uint32_t index) const;
  std::string declared_name(uint32_t index) const;
  std::string accessor_name(uint32_t index) const;

  const Language& language_;
  const SyntaxTree& tree_;
  const std::vector<SyntaxNode>& nodes_;
  std::string_view text_;
};

}  // namespace dejabug
