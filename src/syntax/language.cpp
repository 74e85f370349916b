// The language table. Adding a language takes one entry here, its grammar in cmake/TreeSitter.cmake and a
// fixture in tests/fixtures.

#include "syntax/language.h"

#include <algorithm>
#include <map>
#include <string>

#include "base/text.h"

extern "C" {
const TSLanguage* tree_sitter_c();
const TSLanguage* tree_sitter_c_sharp();
const TSLanguage* tree_sitter_cpp();
const TSLanguage* tree_sitter_go();
const TSLanguage* tree_sitter_java();
const TSLanguage* tree_sitter_javascript();
const TSLanguage* tree_sitter_kotlin();
const TSLanguage* tree_sitter_php();
const TSLanguage* tree_sitter_python();
const TSLanguage* tree_sitter_ruby();
const TSLanguage* tree_sitter_rust();
const TSLanguage* tree_sitter_tsx();
const TSLanguage* tree_sitter_typescript();
}

namespace dejabug {
namespace {

constexpr Quote kOneLineString{"\"", "\"", Quote::OneLine};
constexpr Quote kLongString{"\"", "\"", Quote::ManyLines};
constexpr Quote kApostrophes{"'", "'", Quote::OneLine};
constexpr Quote kCharacter{"'", "'", Quote::Character};
constexpr Quote kTextBlock{R"(""")", R"(""")", Quote::ManyLines};
constexpr Quote kRawBlock{R"(""")", R"(""")", Quote::Raw};

Language java() {
  return {"java",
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
                      "type_parameters throws"}};
}

Language c() {
  return {"c",
          "c",
          tree_sitter_c,
          {.containers = "extern",
           .quotes = {kOneLineString, kCharacter},
           .directives = true,
           .macros = true,
           .function_header = "void f()"},
          {.functions = "function_definition",
           .blocks = "compound_statement",
           .lists = "case_statement labeled_statement",
           .variables = "identifier",
           .names = "type_identifier field_identifier statement_identifier",
           .primitives = "primitive_type sized_type_specifier",
           .constants = "number_literal char_literal true false null",
           .strings = "string_literal concatenated_string",
           .binders = "declaration parameter_declaration",
           .patterns = "init_declarator pointer_declarator array_declarator",
           .fillers = "const inline register"}};
}

Language cpp() {
  return {"cpp",
          "cpp cc cxx c++ h hh hpp hxx h++ ipp tcc cu",
          tree_sitter_cpp,
          {.containers = "class struct namespace extern",
           .quotes = {{"R\"(", ")\"", Quote::Raw}, kOneLineString, kCharacter},
           .directives = true,
           .macros = true,
           .function_header = "void f()"},
          {.functions = "function_definition",
           .closures = "lambda_expression",
           .scopes = "class_specifier struct_specifier union_specifier",
           .blocks = "compound_statement field_declaration_list",
           .lists = "case_statement labeled_statement",
           .variables = "identifier",
           .names = "type_identifier field_identifier statement_identifier namespace_identifier",
           .primitives = "primitive_type sized_type_specifier",
           .constants = "number_literal char_literal true false null user_defined_literal",
           .strings = "string_literal concatenated_string raw_string_literal",
           .binders = "declaration parameter_declaration optional_parameter_declaration for_range_loop",
           .patterns = "init_declarator pointer_declarator array_declarator reference_declarator "
                       "structured_binding_declarator",
           .fillers = "const inline constexpr explicit virtual virtual_specifier attribute_declaration"}};
}

Language c_sharp() {
  return {"csharp",
          "cs",
          tree_sitter_c_sharp,
          {.containers = "class struct interface namespace",
           .quotes =
               {kRawBlock, {"@\"", "\"", Quote::Raw}, {"@$\"", "\"", Quote::Raw}, kOneLineString, kCharacter},
           .directives = true,
           .function_header = "void f()"},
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
           .fillers = "public protected private internal static sealed virtual override attribute_list"}};
}

Language python() {
  return {"python",
          "py pyw",
          tree_sitter_python,
          {.nesting = Nesting::Indentation,
           .containers = "class",
           .quotes = {kTextBlock, {"'''", "'''", Quote::ManyLines}, kOneLineString, kApostrophes},
           .slash_comments = false,
           .hash_comments = true},
          {.functions = "function_definition",
           .closures = "lambda",
           .scopes = "class_definition",
           .blocks = "block",
           .variables = "identifier",
           .constants = "integer float true false none",
           .strings = "string concatenated_string",
           .binders = "parameters lambda_parameters assignment for_statement for_in_clause "
                      "as_pattern_target named_expression",
           .patterns = "default_parameter typed_parameter typed_default_parameter list_splat_pattern "
                       "dictionary_splat_pattern pattern_list tuple_pattern list_pattern",
           .fillers = "type"}};
}

Language javascript() {
  return {"javascript",
          "js jsx mjs cjs",
          tree_sitter_javascript,
          {.containers = "class",
           .quotes = {kOneLineString, kApostrophes, {"`", "`", Quote::ManyLines}},
           .regex_literals = true,
           .optional_semicolons = true,
           .function_header = "function f()"},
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
           .fillers = "var let const"}};
}

Language typescript(std::string_view name, std::string_view extensions, const TSLanguage* (*grammar)()) {
  Language language = javascript();
  language.name = name;
  language.extensions = extensions;
  language.grammar = grammar;
  language.lexis.containers = "class namespace";
  language.nodes.scopes = "class_declaration abstract_class_declaration class";
  language.nodes.names =
      "property_identifier private_property_identifier statement_identifier type_identifier";
  language.nodes.primitives = "predefined_type";
  language.nodes.binders =
      "variable_declarator required_parameter optional_parameter arrow_function catch_clause "
      "for_in_statement";
  language.nodes.fillers =
      "var let const accessibility_modifier override_modifier type_annotation type_arguments type_parameters";
  return language;
}

Language go() {
  return {"go",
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
           .patterns = "expression_list"}};
}

Language rust() {
  return {
      "rust",
      "rs",
      tree_sitter_rust,
      {.containers = "impl trait mod",
       .quotes = {{"r###\"", "\"###", Quote::Raw},
                  {"r##\"", "\"##", Quote::Raw},
                  {"r#\"", "\"#", Quote::Raw},
                  {"r\"", "\"", Quote::Raw},
                  kLongString,
                  kCharacter},
       .macro_items = "fn ",
       .function_header = "fn f()"},
      {.functions = "function_item",
       .closures = "closure_expression",
       .scopes = "impl_item trait_item mod_item",
       .blocks = "block match_block",
       .variables = "identifier",
       .names = "type_identifier field_identifier shorthand_field_identifier",
       .primitives = "primitive_type",
       .constants = "integer_literal float_literal char_literal boolean_literal",
       .strings = "string_literal raw_string_literal",
       .binders = "parameter let_declaration let_condition for_expression closure_parameters match_pattern",
       .patterns = "tuple_pattern tuple_struct_pattern struct_pattern field_pattern slice_pattern "
                   "ref_pattern mut_pattern reference_pattern or_pattern",
       .fillers = "visibility_modifier mutable_specifier attribute_item lifetime dyn"}};
}

Language kotlin() {
  return {"kotlin",
          "kt kts",
          tree_sitter_kotlin,
          {.containers = "class object interface",
           .quotes = {kRawBlock, kOneLineString, {"`", "`", Quote::OneLine}, kCharacter},
           .optional_semicolons = true,
           .blanks_annotations = true},
          {.functions = "function_declaration secondary_constructor anonymous_initializer",
           .closures = "lambda_literal anonymous_function",
           .accessors = "getter setter",
           .scopes = "class_declaration object_declaration",
           .blocks = "block lambda_literal class_body when_expression",
           .variables = "identifier",
           .constants = "number_literal float_literal character_literal",
           .strings = "string_literal multiline_string_literal",
           .binders = "parameter variable_declaration catch_block",
           .fillers = "visibility_modifier inheritance_modifier annotation"}};
}

Language ruby() {
  return {
      "ruby",
      "rb rake",
      tree_sitter_ruby,
      {.nesting = Nesting::Indentation,
       .containers = "class module",
       .quotes = {{"<<~", "", Quote::HereDocument},
                  {"<<-", "", Quote::HereDocument},
                  {"<<", "", Quote::HereDocument},
                  kOneLineString,
                  kApostrophes},
       .slash_comments = false,
       .hash_comments = true,
       .regex_literals = true,
       .too_hard = "=begin __END__",
       .block_end = "end"},
      {.functions = "method singleton_method",
       .closures = "lambda do_block block",
       .scopes = "class module",
       .blocks = "body_statement block_body then else do begin ensure",
       .lists = "case",
       .variables = "identifier",
       .names = "constant instance_variable class_variable global_variable simple_symbol hash_key_symbol",
       .constants = "integer float character true false nil regex",
       .strings = "string heredoc_body delimited_symbol subshell",
       .binders = "method_parameters block_parameters lambda_parameters assignment for exception_variable",
       .patterns = "optional_parameter keyword_parameter splat_parameter hash_splat_parameter "
                   "block_parameter destructured_parameter left_assignment_list"}};
}

Language php() {
  return {
      "php",
      "php",
      tree_sitter_php,
      {.containers = "class interface trait namespace",
       .quotes = {{"<<<", "", Quote::HereDocument}, kLongString, {"'", "'", Quote::ManyLines}},
       .hash_comments = true,
       .too_hard = "?>",
       .preamble = "<?php\n",
       .function_header = "function f()"},
      {.functions = "function_definition method_declaration",
       .closures = "anonymous_function arrow_function",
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
       .fillers = "visibility_modifier final_modifier static_modifier attribute_list"}};
}

}  // namespace

std::span<const Language> languages() {
  static const std::vector<Language> table = {java(),
                                              c(),
                                              cpp(),
                                              c_sharp(),
                                              python(),
                                              javascript(),
                                              typescript("typescript", "ts mts cts", tree_sitter_typescript),
                                              typescript("tsx", "tsx", tree_sitter_tsx),
                                              go(),
                                              rust(),
                                              kotlin(),
                                              ruby(),
                                              php()};
  return table;
}

const Language* language_of_path(std::string_view path) {
  static const auto by_extension = [] {
    std::map<std::string_view, const Language*> found;
    for (const Language& language : languages()) {
      for (const std::string_view extension : words_of(language.extensions)) found[extension] = &language;
    }
    return found;
  }();
  const size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) return nullptr;
  const auto found = by_extension.find(lower_case(path.substr(dot + 1)));
  return found == by_extension.end() ? nullptr : found->second;
}

const Language* language_named(std::string_view name) {
  const std::string wanted = lower_case(trim(name));
  const auto found = std::ranges::find(languages(), wanted, &Language::name);
  return found != languages().end() ? &*found : language_of_path("." + (wanted == "c#" ? "cs" : wanted));
}

}  // namespace dejabug
