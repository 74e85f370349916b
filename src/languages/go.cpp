#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_go();

namespace dejabug::entries {

Language go() {
  return {
      "go",
      "go",
      tree_sitter_go,
      {.quotes = {kOneLineString, {"`", "`", Quote::Raw}, kCharacter},
       .optional_semicolons = true,
       .function_header = "func f()"},
      {.functions = "function_declaration method_declaration",
       .closures = "func_literal",
       .blocks = "block expression_switch_statement type_switch_statement select_statement",
       .lists = "statement_list",
       .variables = "identifier",
       .names = "type_identifier field_identifier package_identifier label_name",
       .constants = "int_literal float_literal imaginary_literal rune_literal true false nil",
       .strings = "interpreted_string_literal raw_string_literal",
       .binders = "parameter_declaration variadic_parameter_declaration short_var_declaration var_spec "
                  "const_spec range_clause receive_statement",
       .patterns = "expression_list",
       .data = "const_declaration var_declaration"},
      {.awaiting = "",
       .yielding = "",
       .self = "",
       .binding = "type",
       .builtins =
           "_ any append bool byte cap close copy delete error float64 int int32 int64 len make new panic "
           "recover rune string uint uint32 uint64",
       .library_members = "Error String",
       .keys_are_bare = true,
       .whole_lines = "import package type",
       .groupers = "const var",
       .prints = R"(^(?:fmt\.Print|println\())"}};
}

}  // namespace dejabug::entries
