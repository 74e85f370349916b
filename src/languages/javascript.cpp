#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_javascript();

namespace dejabug::entries {

Language javascript() {
  return {
      "javascript",
      "js jsx mjs cjs",
      tree_sitter_javascript,
      {.containers = "class",
       .quotes = {kOneLineString, kApostrophes, {"`", "`", Quote::ManyLines, "${"}},
       .regex_literals = true,
       .optional_semicolons = true,
       .function_header = "function f()",
       .scripting = Scripting::TopLevel,
       .definers = "@ abstract async class declare enum export function import interface namespace type"},
      {.functions = "function_declaration generator_function_declaration method_definition",
       .closures = "arrow_function function_expression generator_function",
       .scopes = "class_declaration class",
       .blocks = "statement_block class_body switch_body",
       .lists = "switch_case switch_default",
       .variables = "identifier shorthand_property_identifier shorthand_property_identifier_pattern",
       .names = "property_identifier private_property_identifier statement_identifier",
       .constants = "number true false null undefined regex",
       .strings = "string template_string jsx_text",
       .binders = "variable_declarator formal_parameters arrow_function catch_clause for_in_statement",
       .patterns = "assignment_pattern rest_pattern array_pattern object_pattern "
                   "object_assignment_pattern",
       .fillers = "var let const",
       .data = "field_definition",
       .imports = "import_statement hash_bang_line"},
      {.jumps = "break continue",
       .binding = "class function async",
       .interpolating = R"(^`(?s:.*)\$\{)",
       .builtins =
           "Array Boolean Date Error Infinity JSON Map Math NaN Number Object Promise RangeError RegExp Set "
           "String Symbol TypeError clearTimeout console decodeURIComponent encodeURIComponent isNaN "
           "parseFloat parseInt setTimeout",
       .library_members = "concat endsWith filter includes indexOf join length map push replace slice split "
                          "startsWith toLowerCase toString trim",
       .keys_are_bare = true},
      "Jakefile",
      "node nodejs bun",
      // Flow's types are close enough to TypeScript's.
      R"((?m)@(?:no)?flow\b|^import type(?:of)? [\w{])",
      "tsx"};
}

}  // namespace dejabug::entries
