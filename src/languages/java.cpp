#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_java();

namespace dejabug::entries {

Language java() {
  return {
      "java",
      "java",
      tree_sitter_java,
      {.containers = "class interface",
       .quotes = {kTextBlock, kOneLineString, kCharacter},
       .function_header = "void f()"},
      {.functions = "method_declaration constructor_declaration compact_constructor_declaration "
                    "static_initializer",
       .closures = "lambda_expression",
       .scopes = "class_declaration interface_declaration enum_declaration record_declaration "
                 "enum_constant",
       .blocks = "block constructor_body class_body switch_block",
       .lists = "switch_block_statement_group",
       .variables = "identifier",
       .names = "type_identifier",
       .primitives = "integral_type floating_point_type boolean_type void_type",
       .constants = "decimal_integer_literal hex_integer_literal octal_integer_literal "
                    "binary_integer_literal decimal_floating_point_literal hex_floating_point_literal "
                    "character_literal true false null_literal",
       .strings = "string_literal",
       .binders = "formal_parameter catch_formal_parameter variable_declarator enhanced_for_statement "
                  "resource lambda_expression inferred_parameters type_pattern",
       .fillers = "final public protected private static annotation marker_annotation type_arguments "
                  "type_parameters throws",
       .data = "field_declaration constant_declaration"},
      {.modifiers = "static public protected private final synchronized var @ Override",
       .read_only = "final",
       .rights = "throws",
       .builtins =
           "ArithmeticException AssertionError Boolean Byte CharSequence Character Class ClassCastException "
           "Double "
           "Error "
           "Exception Float IllegalArgumentException IllegalStateException IndexOutOfBoundsException Integer "
           "InterruptedException Long Math NullPointerException NumberFormatException Object "
           "RuntimeException Short "
           "String "
           "StringBuilder System Thread Throwable UnsupportedOperationException",
       .library_members = "equals getClass getMessage hashCode isEmpty length size toString trim",
       .bare_members = true,
       .prints = R"(^(?:System\.(?:out|err)\.print|\w+\.printStackTrace\(|assert))"}};
}

}  // namespace dejabug::entries
