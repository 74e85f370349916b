#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "syntax/language_words.h"

struct TSLanguage;

namespace dejabug {

// How a file is cut into members before parsing; see outline.h.
enum class Nesting : unsigned char { Braces, Indentation };

struct Quote {
  enum Kind : unsigned char { OneLine, ManyLines, Raw, Character, HereDocument };
  std::string_view open;
  std::string_view close;
  Kind kind;
};

struct Lexis {
  Nesting nesting = Nesting::Braces;
  std::string_view containers;  // Keywords that open a list of members.
  std::vector<Quote> quotes;    // Longest opening first.
  bool slash_comments = true;
  bool hash_comments = false;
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
};

struct Language {
  std::string_view name;
  std::string_view extensions;
  const TSLanguage* (*grammar)();
  Lexis lexis;
  NodeRules nodes;
  Words words = words_of_language(name);
};

std::span<const Language> languages();

// Null if there is none. Case is ignored.
const Language* language_of_path(std::string_view path);
const Language* language_named(std::string_view name);

}  // namespace dejabug
