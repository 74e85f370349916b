#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/diff.h"
#include "languages/language.h"

namespace dejabug {

// What the language table, and the grammars' shared naming habits, say of a node type.
enum Trait : uint32_t {
  kFunction = 1U << 0,
  kClosure = 1U << 1,
  kScope = 1U << 2,
  kBlock = 1U << 3,
  kList = 1U << 4,
  kVariable = 1U << 5,
  kName = 1U << 6,
  kPrimitive = 1U << 7,
  kConstant = 1U << 8,
  kString = 1U << 9,
  kBinder = 1U << 10,
  kPattern = 1U << 11,
  kFiller = 1U << 12,
  kNamed = 1U << 13,
  kComment = 1U << 14,
  kStatement = 1U << 15,
  kParentheses = 1U << 16,
  kOperation = 1U << 17,
  kError = 1U << 18,
  kAccessor = 1U << 19,
  kIncomplete = 1U << 20,  // The parser had to imagine a child.
  kData = 1U << 21,
  kImport = 1U << 22,
  kAtom = kVariable | kName | kPrimitive | kConstant | kString,
};

// A child's part in its parent, as far as any rule asks.
enum class Field : uint8_t { None, Name, Declarator, Pattern, Target, Key, Body, Type, Receiver, Other };

struct SyntaxNode {
  Range bytes;
  uint32_t line;    // From 0.
  uint32_t parent;  // kNone for the root.
  uint32_t end;     // The first node after this one's subtree.
  uint32_t traits;
  uint16_t type;
  Field field;

  bool is(uint32_t any_of) const { return (traits & any_of) != 0; }
};

// Nodes in preorder, without comments. An atom, such as a string, has no children.
struct SyntaxTree {
  std::vector<SyntaxNode> nodes;
  uint32_t errors = 0;

  size_t bytes() const { return sizeof(SyntaxTree) + (nodes.capacity() * sizeof(SyntaxNode)); }

  // Each gives kNone if there is none, or if its argument is kNone.
  uint32_t child(uint32_t parent, Field field) const;
  uint32_t first_within(uint32_t root, uint32_t traits) const;
};

// Empty if the text is too long, or the parser gave up. Thread-safe.
std::optional<SyntaxTree> parse(const Language& language, std::string_view text);

uint32_t traits_of(const Language& language, uint16_t type);
std::string_view type_name(const Language& language, uint16_t type);

// Names in the language's table entry that its grammar lacks.
std::vector<std::string_view> unknown_node_types(const Language& language);

}  // namespace dejabug
