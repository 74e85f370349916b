#include "syntax/parser.h"

#include <absl/container/flat_hash_map.h>
#include <tree_sitter/api.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <memory>
#include <mutex>

#include "base/limits.h"
#include "base/text.h"
#include "syntax/lexer.h"

namespace dejabug {
namespace {

using TraitsByName = absl::flat_hash_map<std::string_view, uint32_t>;

TraitsByName listed_traits(const NodeRules& rules) {
  TraitsByName traits;
  for (const auto& [list, trait] :
       std::initializer_list<std::pair<std::string_view, Trait>>{{rules.functions, kFunction},
                                                                 {rules.closures, kClosure},
                                                                 {rules.accessors, kAccessor},
                                                                 {rules.scopes, kScope},
                                                                 {rules.blocks, kBlock},
                                                                 {rules.lists, kList},
                                                                 {rules.variables, kVariable},
                                                                 {rules.names, kName},
                                                                 {rules.primitives, kPrimitive},
                                                                 {rules.constants, kConstant},
                                                                 {rules.strings, kString},
                                                                 {rules.binders, kBinder},
                                                                 {rules.patterns, kPattern},
                                                                 {rules.fillers, kFiller},
                                                                 {rules.data, kData},
                                                                 {rules.imports, kImport}}) {
    for (const std::string_view name : words_of(list)) traits[name] |= trait;
  }
  return traits;
}

uint32_t conventional_traits(std::string_view name) {
  uint32_t traits = kNamed;
  if (name.ends_with("comment") || name == "line_continuation") traits |= kComment;
  if (name.ends_with("_statement")) traits |= kStatement;
  if (name == "parenthesized_expression") traits |= kParentheses;
  if (name.ends_with("_expression") || name.ends_with("_operator")) traits |= kOperation;
  return traits;
}

Field field_named(std::string_view name) {
  static const absl::flat_hash_map<std::string_view, Field> fields = {{"name", Field::Name},
                                                                      {"declarator", Field::Declarator},
                                                                      {"pattern", Field::Pattern},
                                                                      {"left", Field::Target},
                                                                      {"parameter", Field::Target},
                                                                      {"parameters", Field::Target},
                                                                      {"key", Field::Key},
                                                                      {"property", Field::Key},
                                                                      {"body", Field::Body},
                                                                      {"type", Field::Type},
                                                                      {"bound_identifier", Field::Name},
                                                                      {"receiver", Field::Receiver},
                                                                      {"local_declaration", Field::None},
                                                                      {"global_declaration", Field::None}};
  const auto found = fields.find(name);
  return found == fields.end() ? Field::Other : found->second;
}

struct Grammar {
  std::vector<uint32_t> traits;
  std::vector<Field> fields;

  void compile(const Language& language) {
    const TSLanguage* grammar = language.grammar();
    TraitsByName listed = listed_traits(language.nodes);
    for (uint32_t type = 0; type < ts_language_symbol_count(grammar); ++type) {
      const std::string_view name = ts_language_symbol_name(grammar, type);
      const bool named = ts_language_symbol_type(grammar, type) == TSSymbolTypeRegular;
      // A keyword may share its spelling with a node type.
      traits.push_back(named ? listed[name] | conventional_traits(name) : listed[name] & kFiller);
    }
    fields.push_back(Field::None);
    for (uint32_t field = 1; field <= ts_language_field_count(grammar); ++field) {
      fields.push_back(field_named(ts_language_field_name_for_id(grammar, field)));
    }
  }
};

const Grammar& grammar_of(const Language& language) {
  static std::vector<std::pair<std::once_flag, Grammar>> grammars(languages().size());
  auto& entry = grammars[&language - languages().data()];
  std::call_once(entry.first, [&] { entry.second.compile(language); });
  return entry.second;
}

// Counts steps, so that every machine gives up on the same files. The clock stops only what is far from code.
TSTree* run_parser(const Language& language, std::string_view text) {
  thread_local const std::unique_ptr<TSParser, void (*)(TSParser*)> parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), language.grammar());
  const auto read = [](void* payload, uint32_t offset, TSPoint, uint32_t* length) {
    const auto& source = *static_cast<std::string_view*>(payload);
    *length = offset < source.size() ? source.size() - offset : 0;
    return source.data() + std::min<size_t>(offset, source.size());
  };
  struct Effort {
    size_t reports_left;
    time_t deadline = 0;
  } effort{(text.size() / 1024 + 8) * limits::kParseEffortPerKilobyte};
  const auto exhausted = [](TSParseState* state) {
    Effort& left = *static_cast<Effort*>(state->payload);
    if (--left.reports_left % 64 != 0) return false;
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    if (left.deadline == 0) left.deadline = used.tv_sec + limits::kParseSeconds;
    return left.reports_left == 0 || used.tv_sec > left.deadline;
  };
  return ts_parser_parse_with_options(parser.get(), nullptr, {&text, read, TSInputEncodingUTF8, nullptr},
                                      {&effort, exhausted});
}

SyntaxTree flatten(const Grammar& grammar, TSTreeCursor& cursor) {
  SyntaxTree tree;
  std::vector<SyntaxNode>& nodes = tree.nodes;
  nodes.reserve(ts_node_descendant_count(ts_tree_cursor_current_node(&cursor)));
  uint32_t parent = kNone;
  while (true) {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    const TSSymbol type = ts_node_symbol(node);
    const uint32_t traits = type < grammar.traits.size() ? grammar.traits[type] : kNamed | kError;
    const Range bytes = {ts_node_start_byte(node), ts_node_end_byte(node)};
    const bool is_missing = parent != kNone && bytes.empty() && ts_node_is_missing(node);
    if (is_missing) nodes[parent].traits |= kIncomplete;
    if (is_missing || (traits & kError) != 0) ++tree.errors;
    if (parent == kNone || (!bytes.empty() && (traits & kComment) == 0)) {
      const auto index = static_cast<uint32_t>(nodes.size());
      const Field field =
          (traits & kNamed) != 0 ? grammar.fields[ts_tree_cursor_current_field_id(&cursor)] : Field::None;
      nodes.push_back({bytes, ts_node_start_point(node).row, parent, index + 1, traits, type, field});
      if ((traits & kAtom) == 0 && (traits & kNamed) != 0 && ts_tree_cursor_goto_first_child(&cursor)) {
        parent = index;
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return tree;
      nodes[parent].end = static_cast<uint32_t>(nodes.size());
      parent = nodes[parent].parent;
    }
  }
}

}  // namespace

uint32_t SyntaxTree::child(uint32_t parent, Field field) const {
  for (uint32_t index = parent + 1; parent != kNone && index < nodes[parent].end; index = nodes[index].end) {
    if (nodes[index].field == field) return index;
  }
  return kNone;
}

uint32_t SyntaxTree::first_within(uint32_t root, uint32_t traits) const {
  for (uint32_t index = root; root != kNone && index < nodes[root].end; ++index) {
    if (nodes[index].is(traits)) return index;
  }
  return kNone;
}

std::optional<SyntaxTree> parse(const Language& language, std::string_view text) {
  if (may_have_tokens(text, limits::kParsedWords)) return std::nullopt;
  const std::unique_ptr<TSTree, void (*)(TSTree*)> parsed(run_parser(language, text), ts_tree_delete);
  if (!parsed) return std::nullopt;
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(parsed.get()));
  const std::unique_ptr<TSTreeCursor, void (*)(TSTreeCursor*)> owner(&cursor, ts_tree_cursor_delete);
  return flatten(grammar_of(language), cursor);
}

uint32_t traits_of(const Language& language, uint16_t type) {
  const std::vector<uint32_t>& traits = grammar_of(language).traits;
  return type < traits.size() ? traits[type] : kNamed | kError;
}

std::string_view type_name(const Language& language, uint16_t type) {
  const char* name = ts_language_symbol_name(language.grammar(), type);
  return name == nullptr ? "ERROR" : name;
}

std::vector<std::string_view> unknown_node_types(const Language& language) {
  TraitsByName listed = listed_traits(language.nodes);
  for (uint32_t type = 0; type < ts_language_symbol_count(language.grammar()); ++type) {
    listed.erase(type_name(language, type));
  }
  std::vector<std::string_view> unknown;
  for (const auto& [name, traits] : listed) unknown.push_back(name);
  return unknown;
}

}  // namespace dejabug
