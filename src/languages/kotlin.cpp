#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_kotlin();

namespace dejabug::entries {

Language kotlin() {
  return {
      "kotlin",
      "kt kts",
      tree_sitter_kotlin,
      {.containers = "class object interface",
       .quotes = {{R"(""")", R"(""")", Quote::Raw, "${"},
                  {"\"", "\"", Quote::OneLine, "${"},
                  {"`", "`", Quote::OneLine},
                  kCharacter},
       .nested_comments = true,
       .optional_semicolons = true,
       .blanks_annotations = true,
       // The grammar takes the body of `class A : B by b {` for a lambda.
       .unreadable =
           R"((?m)^(?:\)|[ \t]*(?:\w+ )*(?:class|object) |[ \t]+[A-Z]\w*[<,(]).*?( by [\w.]+(?:\(\))?) \{)",
       .scripting = Scripting::TopLevel,
       .definers = "@ abstract actual annotation class const data enum expect external fun import infix "
                   "inline interface internal lateinit object open operator package private public "
                   "sealed suspend tailrec typealias val value var"},
      {.functions = "function_declaration secondary_constructor anonymous_initializer",
       .closures = "lambda_literal anonymous_function",
       .accessors = "getter setter",
       .scopes = "class_declaration object_declaration",
       .blocks = "block lambda_literal class_body when_expression",
       .variables = "identifier",
       .constants = "number_literal float_literal character_literal",
       .strings = "string_literal multiline_string_literal",
       .binders = "parameter variable_declaration catch_block",
       .fillers = "visibility_modifier inheritance_modifier annotation",
       .data = "property_declaration",
       .imports = "import package_header file_annotation"},
      {.jumps = "",
       .binding = "class fun",
       .modifiers = "public protected private internal override open var",
       .read_only = "val",
       .rights = "suspend",
       .interpolating = R"(\$[{\w])",
       .builtins =
           "Boolean Exception IllegalArgumentException IllegalStateException Int Long String Unit check "
           "emptyList error false it listOf maxOf minOf null require true",
       .library_members = "also apply isEmpty isNotEmpty length let size toString",
       .bare_members = true,
       .named_arguments = true,
       .closure_marks = R"(\{)",
       .prints = R"(^(?:print(?:ln)?\(|assert|\w+\.printStackTrace\())"}};
}

}  // namespace dejabug::entries
