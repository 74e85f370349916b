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

  bool has_headers() const { return !headers.empty(); }
  // Empty if no standard header declares the name.
  std::string_view header_of(std::string_view name) const;
};

// By a language's name.
Words words_of_language(std::string_view name);

}  // namespace dejabug
