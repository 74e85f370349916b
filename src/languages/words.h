// The part of the language table that tells what words mean, and which names need no import.
#pragma once

#include <string_view>
#include <vector>

namespace dejabug {

// Lists are separated by spaces. The defaults suit most languages.
struct Words {
  struct Header {
    std::string_view name;
    std::string_view declares;
  };

  std::string_view returning = "return";
  std::string_view awaiting = "await";
  std::string_view yielding = "yield";
  std::string_view early_exit;  // An operator that returns an error.
  std::string_view asynchronous = "async";
  std::string_view loop_exits = "break continue";
  std::string_view loops = "for foreach while until do loop switch select";  // As parts of node types.
  std::string_view jumps = "goto break continue";                            // A label may follow.
  std::string_view self = "this super";
  std::string_view binding = "class";  // Statements that bring names in without a declaration.
  std::string_view modifiers =
      "static inline extern register volatile public protected private final async var let";
  std::string_view read_only = "const";
  std::string_view mutable_mark;             // Without it, a local is read-only.
  std::string_view rights;                   // In a header, they allow calls that others do not.
  std::string_view restrictions = "static";  // In a method's header, they forbid some uses of members.
  std::string_view interpolating = "^$";     // A pattern for the strings that can hold code.
  std::string_view builtins;                 // Names that every file can see.
  std::string_view library_members;          // Well-known members of the built-in types.
  std::vector<Header> headers;               // What the standard ones declare, where files include others.
  bool function_scope = false;               // A local lives on after its block.
  bool binds_every_name = false;             // A file defines or imports all but the builtins by name.
  bool bare_members = false;                 // A method can name a member without `this`.
  bool arrow_selects = false;                // `a->b` names a member.
  bool named_arguments = false;              // As in `f(size = 1)`.
  bool keys_are_bare = false;                // In `{size}` or `{size: 1}`, size may name a field.

  // For cutting a file into members, and a long function into pieces.
  std::string_view continuations =
      "else elif elseif except catch finally while as from where get set by in instanceof satisfies extends "
      "implements";
  std::string_view whole_lines =
      "import package 'use strict' \"use strict\"";  // They need no body to be complete.
  std::string_view groupers;                         // `const ( ... )` declares several values.
  std::string_view access_labels;                    // Members may be indented under one.
  std::string_view opens_body;   // Where indentation nests, a function follows even on the same line.
  std::string_view opens_block;  // A word such as `do`, which needs an end.
  std::string_view closure_marks = R"(\bfunction\b|=>)";  // A pattern.
  std::string_view before_regex =
      "return typeof case in of void delete yield await if unless when and or not";
  std::string_view before_table = "= , ( [ return";  // A brace after one of these holds no statements.
  std::string_view case_label = "case";
  std::string_view namespace_word = "namespace";
  std::string_view enum_word = "enum";
  std::string_view constructor_word = "constructor";
  std::string_view operator_word = "operator";
  std::string_view macro_word = "define";

  // For reading a function.
  std::string_view before_body = ") else do";  // A statement after one of these is a body without braces.
  std::string_view else_word = "else";
  std::string_view if_word = "if";
  std::string_view for_word = "for";
  std::string_view before_source = "= in of";  // In a declaration, what follows is not declared.
  std::string_view implied_receiver = "this";
  std::string_view comparisons = "== != < > <= >= === !== instanceof";
  std::string_view own_names;  // Keywords that stand for a function's name.
  std::string_view getter = "get";
  std::string_view other_accessors = "set init add remove";
  std::string_view branches =
      "if elif elsif elseif unless case when catch except rescue && || and or ? match";
  std::string_view loop_words = "for foreach while until loop";
  std::string_view switches = "switch";  // As parts of node types.
  std::string_view fractions = "float double";
  std::string_view no_parameters = "void";
  std::string_view file_private = "static";
  std::string_view before_module = "from";  // In `from a import b as c`, only c is brought in.
  std::string_view before_alias = "as";
  std::string_view prints = "^$";  // A pattern for the statements that print or assert.

  // For telling a macro in a header from a type.
  std::string_view before_type = "static inline const extern struct enum";
  std::string_view after_class_name = "final";
  std::string_view attribute_calls = "__attribute__ alignas decltype";
  std::string_view ignored_labels = "slots Q_SLOTS";

  bool has_headers() const { return !headers.empty(); }
  // Empty if no standard header declares the name.
  std::string_view header_of(std::string_view name) const;
};

}  // namespace dejabug
