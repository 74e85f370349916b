#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_scala();

namespace dejabug::entries {

Language scala() {
  return {
      "scala",
      "scala sc sbt",
      tree_sitter_scala,
      {.nesting = Nesting::Uncut, .quotes = {kRawBlock, kOneLineString, kCharacter}, .nested_comments = true},
      {.functions = "function_definition",
       .closures = "lambda_expression",
       .scopes = "class_definition object_definition trait_definition enum_definition",
       .blocks = "block indented_block case_block",
       .variables = "identifier",
       .names = "type_identifier",
       .constants = "integer_literal floating_point_literal character_literal boolean_literal null_literal",
       .strings = "string interpolated_string_expression",
       .binders = "parameter val_definition var_definition binding enumerator lambda_expression",
       .patterns = "tuple_pattern identifiers",
       .fillers = "access_modifier annotation type_arguments type_parameters",
       .data = "val_definition var_definition"},
      {.jumps = "",
       .binding = "class def import",
       .modifiers = "private protected override final implicit var",
       .read_only = "val",
       .interpolating = R"(^\w+".*\$)",
       .builtins = "Boolean IllegalArgumentException Int Left List Long Map Nil None Option Right Seq Some "
                   "String math require",
       .library_members = "getOrElse headOption isEmpty length map nonEmpty size toString",
       .bare_members = true,
       .named_arguments = true,
       .prints = R"(^(?:println|assert)\()"},
      "",
      "scala"};
}

}  // namespace dejabug::entries
