#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_rust();

namespace dejabug::entries {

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
       .nested_comments = true,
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
       .fillers = "visibility_modifier mutable_specifier attribute_item lifetime dyn",
       .data = "const_item static_item"},
      {.early_exit = "?",
       .jumps = "",
       .self = "self Self",
       .binding = "use fn struct enum const static",
       .modifiers = "pub async let",
       .mutable_mark = "mut",
       .rights = "unsafe mut",
       .restrictions = "const",
       .interpolating = R"(\{[A-Za-z_])",
       .builtins =
           "Box Default Err None Ok Option Result Some String Vec assert assert_eq debug_assert drop format "
           "matches panic std unreachable vec",
       .library_members =
           "as_ref clone into is_empty is_none is_some iter len max min to_owned to_string unwrap",
       .keys_are_bare = true,
       .prints = R"(^(?:e?print(?:ln)?|dbg|(?:debug_)?assert\w*)!)"}};
}

}  // namespace dejabug::entries
