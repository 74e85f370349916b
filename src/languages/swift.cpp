#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_swift();

namespace dejabug::entries {

Language swift() {
  return {
      "swift",
      "swift",
      tree_sitter_swift,
      {.nesting = Nesting::Uncut,
       .quotes = {kTextBlock, kOneLineString},
       .nested_comments = true,
       .scripting = Scripting::TopLevel,
       .definers = "# @ actor class enum extension fileprivate final func import indirect internal open "
                   "package private protocol public struct typealias"},
      {.functions = "function_declaration init_declaration deinit_declaration",
       .closures = "lambda_literal",
       .accessors = "computed_property willset_clause didset_clause",
       .scopes = "class_declaration",
       .blocks = "statements",
       .lists = "switch_statement",
       .variables = "simple_identifier",
       .names = "type_identifier",
       .constants =
           "integer_literal real_literal hex_literal oct_literal bin_literal boolean_literal regex_literal",
       .strings = "line_string_literal multi_line_string_literal raw_string_literal",
       .binders = "parameter lambda_parameter pattern",
       .fillers = "visibility_modifier attribute type_annotation",
       .data = "property_declaration",
       .imports = "import_declaration shebang_line directive"},
      {.jumps = "",
       .self = "self super Self",
       .binding = "func class struct",
       .modifiers = "public private internal fileprivate open override var",
       .read_only = "let",
       .rights = "throws mutating",
       .interpolating = R"(\\\()",
       .builtins = "Array Bool Dictionary Double Int String fatalError max min precondition",
       .library_members = "append count first isEmpty last",
       .bare_members = true,
       .named_arguments = true,
       .closure_marks = R"(\{.*\bin\b)",
       .own_names = "init deinit",
       .prints = R"(^(?:print|debugPrint|assert\w*)\()"},
      "",
      "swift"};
}

}  // namespace dejabug::entries
