#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_python();

namespace dejabug::entries {

Language python() {
  return {
      "python",
      "py pyw",
      tree_sitter_python,
      {.nesting = Nesting::Indentation,
       .containers = "class",
       .quotes = {kTextBlock, {"'''", "'''", Quote::ManyLines}, kOneLineString, kApostrophes},
       .slash_comments = false,
       .hash_comments = true,
       .scripting = Scripting::AlsoInClasses,
       .definers = "@ async class def from import"},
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
       .fillers = "type",
       .imports = "import_statement import_from_statement future_import_statement"},
      {.jumps = "",
       .self = "self cls",
       .binding = "import from def class async except global nonlocal",
       .restrictions = "",
       .interpolating = R"((?:^|\s)[rR]?[fF][rR]?["'])",
       .builtins =
           "AssertionError AttributeError BaseException Exception ImportError IndexError KeyError "
           "KeyboardInterrupt LookupError NotImplemented NotImplementedError OSError OverflowError "
           "RuntimeError StopIteration SystemExit TypeError UnicodeDecodeError UnicodeEncodeError "
           "UnicodeError ValueError ZeroDivisionError abs all any bool bytearray bytes callable chr dict "
           "enumerate filter float frozenset getattr hasattr hash id int isinstance issubclass iter len list "
           "map max min next object open ord print range repr reversed round set setattr sorted str sum "
           "super "
           "tuple type zip",
       .library_members =
           "append copy decode encode endswith extend format get items join keys lower lstrip pop "
           "replace rstrip setdefault split startswith strip update upper values",
       .function_scope = true,
       .binds_every_name = true,
       .opens_body = "def lambda",
       .closure_marks = "^$",
       .prints = R"(^(?:print\s*[("]|assert\b))"},
      "SConstruct SConscript",
      "python pypy"};
}

}  // namespace dejabug::entries
