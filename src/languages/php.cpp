#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_php();

namespace dejabug::entries {

Language php() {
  return {
      "php",
      "php",
      tree_sitter_php,
      {.containers = "class interface trait namespace",
       .quotes = {{"<<<", "", Quote::HereDocument},
                  {"\"", "\"", Quote::ManyLines, "{$"},
                  {"'", "'", Quote::ManyLines}},
       .hash_comments = true,
       .too_hard = "?>",
       .preamble = "<?php\n",
       .function_header = "function f()",
       .scripting = Scripting::TopLevel,
       .definers = "# abstract class declare enum final function interface namespace readonly trait use"},
      {.functions = "function_definition method_declaration",
       .closures = "anonymous_function arrow_function",
       .accessors = "property_hook",
       .scopes = "class_declaration interface_declaration trait_declaration enum_declaration",
       .blocks = "compound_statement colon_block declaration_list switch_block",
       .lists = "case_statement default_statement",
       .variables = "variable_name",
       .names = "name",
       .primitives = "primitive_type cast_type",
       .constants = "integer float boolean null",
       .strings = "string encapsed_string heredoc nowdoc text",
       .binders = "simple_parameter variadic_parameter property_promotion_parameter assignment_expression "
                  "foreach_statement catch_clause static_variable_declaration",
       .patterns = "pair by_ref list_literal",
       .fillers = "visibility_modifier final_modifier static_modifier attribute_list",
       .data = "const_declaration property_declaration",
       .imports = "php_tag namespace_use_declaration declare_statement text text_interpolation"},
      {.awaiting = "",
       .jumps = "goto",
       .self = "$this self static parent",
       .binding = "global",
       .interpolating = R"(^(?:"|<<<)(?s:.*)\$\w)",
       .builtins =
           "array_key_exists array_keys array_merge count empty explode implode in_array is_array is_null "
           "is_string isset max min sprintf strlen strpos strtolower substr trim",
       .function_scope = true,
       .arrow_selects = true,
       .prints = R"(^(?:error_log|var_dump|assert)\s*\()"},
      "",
      "php"};
}

}  // namespace dejabug::entries
