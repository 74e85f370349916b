#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "languages/words.h"

struct TSLanguage;

namespace dejabug {

// How a file is cut into members before parsing; see outline.h.
enum class Nesting : unsigned char { Braces, Indentation, Uncut };

// Where statements may stand outside any function.
enum class Scripting : unsigned char { Nowhere, TopLevel, AlsoInClasses };

struct Quote {
  enum Kind : unsigned char {
    OneLine,
    ManyLines,
    Raw,
    Character,
    HereDocument,
    Delimited,  // As C++'s R"x( )x".
    Bracketed,  // As Ruby's %w[ ].
  };
  std::string_view open;
  std::string_view close;
  Kind kind;
  std::string_view interpolation;  // What opens code inside it, which a brace closes.
};

struct Lexis {
  Nesting nesting = Nesting::Braces;
  std::string_view containers;  // Keywords that open a list of members.
  std::vector<Quote> quotes;    // Longest opening first.
  bool slash_comments = true;
  bool nested_comments = false;
  bool hash_comments = false;
  bool dash_comments = false;
  bool directives = false;
  bool macros = false;  // Words in capitals may stand for anything.
  bool regex_literals = false;
  bool optional_semicolons = false;
  std::string_view macro_items;      // A call `name! { }` that holds this text is a list of members.
  bool blanks_annotations = false;   // The grammar takes their arguments for code.
  std::string_view too_hard;         // A file that holds one of these marks is parsed whole.
  std::string_view preamble;         // What must stand before a member for it to parse.
  std::string_view function_header;  // What a block parses after; see pieces.h.
  std::string_view block_end;        // The word that ends a container, where indentation tells the nesting.
  std::string_view
      export_word;              // It may stand before a member, or a block of them, and the grammar lacks it.
  std::string_view unreadable;  // A pattern whose first group the grammar reads better without.
  Scripting scripting = Scripting::Nowhere;
  std::string_view
      definers;  // Where there are statements, what starts with one of these is no part of their run.
  bool script_tags = false;  // Only what stands between <script> and </script> is code.
};

// Node types of the grammar, separated by spaces.
struct NodeRules {
  std::string_view functions;
  std::string_view closures;    // Functions only where they get a name, or stand outside any function.
  std::string_view accessors;   // Functions that are named after their property.
  std::string_view scopes;      // Their names qualify a function's name.
  std::string_view blocks;      // Their children are statements.
  std::string_view lists;       // As blocks, but with no end of their own.
  std::string_view variables;   // Names that can be local.
  std::string_view names;       // Other names.
  std::string_view primitives;  // Built-in types.
  std::string_view constants;   // Numbers, characters and truth values.
  std::string_view strings;
  std::string_view binders;   // They declare the variables among their children.
  std::string_view patterns;  // They pass a declaration on to their children.
  std::string_view fillers;   // Adding or removing one does not change what a function does.
  std::string_view data;      // Declarations of a constant, field or variable.
  std::string_view imports;   // They are no code of the file's own.
};

struct Language {
  std::string_view name;
  std::string_view extensions;
  const TSLanguage* (*grammar)();
  Lexis lexis;
  NodeRules nodes;
  Words words;
  std::string_view file_names;    // Whole names, such as Rakefile.
  std::string_view interpreters;  // As a script's first line names them, without a version.
  std::string_view dialect_mark;  // A pattern. A file that starts with it is read as `dialect`.
  std::string_view dialect;
};

std::span<const Language> languages();

// Stands for the language of a file without an extension until its first line is read. It has no grammar.
const Language& unknown_script();
// The language that a file of the `expected` one is really in. Null for a script in no language of the table.
const Language* language_of_text(const Language& expected, std::string_view text);

// Whether the path names source code in a language that is not in the table.
bool is_in_other_language(std::string_view path);

// Null if there is none. The case of an extension is ignored.
const Language* language_of_path(std::string_view path);
const Language* language_named(std::string_view name);

}  // namespace dejabug
