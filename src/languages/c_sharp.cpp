#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_c_sharp();

namespace dejabug::entries {

Language c_sharp() {
  return {"csharp",
          "cs",
          tree_sitter_c_sharp,
          {.containers = "class struct interface namespace",
           .quotes = {kRawBlock,
                      {"@\"", "\"", Quote::Raw},
                      {"@$\"", "\"", Quote::Raw},
                      {"$\"", "\"", Quote::OneLine, "{"},
                      kOneLineString,
                      kCharacter},
           .directives = true,
           .function_header = "void f()",
           .scripting = Scripting::TopLevel,
           .definers = "[ abstract class delegate enum extern file global interface internal namespace "
                       "partial private public readonly record ref sealed static struct unsafe using"},
          {.functions = "method_declaration constructor_declaration destructor_declaration "
                        "operator_declaration conversion_operator_declaration "
                        "local_function_statement",
           .closures = "lambda_expression anonymous_method_expression",
           .accessors = "accessor_declaration arrow_expression_clause",
           .scopes = "class_declaration struct_declaration interface_declaration record_declaration "
                     "property_declaration indexer_declaration event_declaration",
           .blocks = "block switch_body",
           .lists = "switch_section",
           .variables = "identifier implicit_parameter",
           .primitives = "predefined_type",
           .constants = "integer_literal real_literal character_literal boolean_literal null_literal",
           .strings = "string_literal verbatim_string_literal raw_string_literal "
                      "interpolated_string_expression",
           .binders = "parameter variable_declarator foreach_statement catch_declaration "
                      "declaration_expression declaration_pattern lambda_expression tuple_pattern",
           .fillers = "public protected private internal static sealed virtual override attribute_list",
           .data = "field_declaration",
           .imports = "using_directive"},
          {.self = "this base",
           .modifiers = "static public protected private internal sealed virtual override var",
           .rights = "unsafe",
           .interpolating = R"(^@?\$)",
           .builtins = "nameof",
           .library_members = "Count Equals GetHashCode GetType Length ToString",
           .bare_members = true,
           .named_arguments = true,
           .keys_are_bare = true,
           .prints = R"(^(?:Console\.(?:Error\.)?Write|(?:Debug|Trace)\.(?:Write|Assert)))"}};
}

}  // namespace dejabug::entries
