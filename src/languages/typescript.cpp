#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_tsx();
extern "C" const TSLanguage* tree_sitter_typescript();

namespace dejabug::entries {

namespace {

Language with_types(std::string_view name, std::string_view extensions, const TSLanguage* (*grammar)()) {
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
  language.nodes.data = "public_field_definition";
  language.nodes.imports = "import_statement hash_bang_line type_alias_declaration ambient_declaration";
  language.file_names = language.interpreters = language.dialect_mark = "";
  return language;
}

}  // namespace

Language typescript() {
  Language language = with_types("typescript", "ts mts cts", tree_sitter_typescript);
  language.interpreters = "deno ts-node tsx";
  return language;
}

Language tsx() {
  return with_types("tsx", "tsx", tree_sitter_tsx);
}

// TypeScript's grammar reads plain JavaScript too.
Language vue() {
  Language language = with_types("vue", "vue svelte", tree_sitter_typescript);
  language.lexis.script_tags = true;
  return language;
}

}  // namespace dejabug::entries
