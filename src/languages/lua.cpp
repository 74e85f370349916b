#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_lua();

namespace dejabug::entries {

Language lua() {
  return {
      "lua",
      "lua",
      tree_sitter_lua,
      {.nesting = Nesting::Uncut,
       .quotes = {{"[[", "]]", Quote::Raw}, kOneLineString, kApostrophes},
       .slash_comments = false,
       .dash_comments = true,
       .scripting = Scripting::TopLevel,
       .definers = "function"},
      {.functions = "function_declaration",
       .closures = "function_definition",
       .blocks = "block",
       .variables = "identifier",
       .constants = "number true false nil",
       .strings = "string",
       .binders = "parameters variable_declaration for_numeric_clause for_generic_clause",
       .patterns = "assignment_statement variable_list",
       .imports = "hash_bang_line"},
      {.jumps = "goto",
       .self = "self",
       .modifiers = "local",
       .builtins = "assert error ipairs math next os pairs pcall select string table tonumber tostring type",
       .keys_are_bare = true,
       .before_body = "",
       .prints = R"(^print\s*[("'])"},
      "",
      "lua luajit"};
}

}  // namespace dejabug::entries
