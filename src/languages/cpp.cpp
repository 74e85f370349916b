#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_cpp();

namespace dejabug::entries {

namespace {

Words cpp_words() {
  Words words = c().words;
  words.awaiting = "co_await";
  words.yielding = "co_yield";
  words.self = "this";
  words.binding = "extern typedef enum using class struct";
  words.restrictions = "static const constexpr noexcept";
  words.builtins = "NULL __FILE__ __LINE__ __func__ static_cast const_cast dynamic_cast reinterpret_cast";
  words.library_members = "back begin c_str clear data empty end front length size";
  std::erase_if(words.headers, [](const Words::Header& header) { return header.name == "stdbool.h"; });
  words.bare_members = true;
  return words;
}

}  // namespace

Language cpp() {
  return {"cpp",
          "cpp cc cxx c++ h hh hpp hxx h++ ipp tcc tpp txx inl cu cuh cppm ixx ccm cxxm mpp ino",
          tree_sitter_cpp,
          {.containers = "class struct namespace extern",
           .quotes = {{"R\"", "\"", Quote::Delimited}, kOneLineString, kCharacter},
           .directives = true,
           .macros = true,
           .function_header = "void f()",
           .export_word = "export"},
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
           .fillers = "const inline constexpr explicit virtual virtual_specifier attribute_declaration",
           .data = "declaration field_declaration"},
          cpp_words()};
}

}  // namespace dejabug::entries
