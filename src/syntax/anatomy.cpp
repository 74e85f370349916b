#include "syntax/anatomy.h"

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "syntax/parser.h"

namespace dejabug {
namespace {

int bracket_step(std::string_view mark) {
  return static_cast<int>(is_any(mark, {"(", "[", "{"})) - static_cast<int>(is_any(mark, {")", "]", "}"}));
}

}  // namespace

Anatomy::Anatomy(const Function& function)
    : function_(function),
      conditionals_(*function.language, function.text),
      leaves_(function.tokens.size(), kNone) {
  std::vector<std::pair<uint32_t, uint32_t>> open;  // Nodes, with the children that each still awaits.
  for (const TreeNode& node : function.tree) {
    while (!open.empty() && open.back().second == 0) open.pop_back();
    const auto index = static_cast<uint32_t>(nodes_.size());
    nodes_.push_back({open.empty() ? kNone : open.back().first, {kNone, 0}});
    if (!open.empty()) --open.back().second;
    open.emplace_back(index, node.children);
    if (node.token == kNone) continue;
    leaves_[node.token] = index;
    nodes_.back().tokens = {node.token, node.token + 1};
  }
  for (auto index = static_cast<uint32_t>(nodes_.size()); index-- > 1;) {
    const Node& node = nodes_[index];
    Node& parent = nodes_[node.parent];
    parent.tokens = {std::min(parent.tokens.begin, node.tokens.begin),
                     std::max(parent.tokens.end, node.tokens.end)};
    parent.holds_block |= is(index, kBlock);
  }
  for (uint32_t statement = 0; statement < function.statements.size(); ++statement)
    statements_.resize(function.statements[statement].tokens.end, statement);
  // A keyword such as `break` has no leaf, but its statement has a node, which comes after the leaf before.
  uint32_t last_leaf = 0;
  for (uint32_t token = 0; token < leaves_.size() && !nodes_.empty(); ++token) {
    if (function.tokens[token].declares) declarations_.emplace(function.tokens[token].hash, token);
    if (leaves_[token] != kNone) {
      last_leaf = leaves_[token];
      continue;
    }
    uint32_t node = last_leaf + 1;
    const auto is_named_by_token = [&] {
      return type_name(*function.language, function.tree[node].type).starts_with(spelling(token));
    };
    while (node < nodes_.size() && function.tree[node].token == kNone && !is_named_by_token()) ++node;
    const bool found = node < nodes_.size() && function.tree[node].token == kNone;
    leaves_[token] = found || node < nodes_.size() ? node : last_leaf;
    if (found) last_leaf = node;
  }
}

bool Anatomy::is(uint32_t node, uint32_t traits) const {
  return (traits_of(*function_.language, function_.tree[node].type) & traits) != 0;
}

template <class Test>
uint32_t Anatomy::innermost(uint32_t token, const Test& test) const {
  uint32_t node = token < leaves_.size() ? leaves_[token] : kNone;
  while (node != kNone && !test(node)) node = nodes_[node].parent;
  return node;
}

uint32_t Anatomy::blocks_around(uint32_t token) const {
  uint32_t count = 0;
  innermost(token, [&](uint32_t node) {
    count += static_cast<uint32_t>(is(node, kBlock));
    return false;
  });
  return count;
}

bool Anatomy::is_in_scope(uint32_t declaration, uint32_t token) const {
  // A loop's variable belongs to the loop, which holds a block without being one.
  const uint32_t scope = innermost(declaration, [&](uint32_t node) {
    return node == 0 || is(node, kBlock | kClosure) || nodes_[node].holds_block;
  });
  return scope != kNone && token < nodes_[scope].tokens.end &&
         conditionals_.is_there_for(function_.tokens[declaration].bytes.begin,
                                    function_.tokens[token].bytes.begin);
}

uint32_t Anatomy::declaration_of(uint32_t token) const {
  uint32_t earlier = kNone;
  uint32_t in_scope = kNone;
  for (auto [entry, end] = declarations_.equal_range(function_.tokens[token].hash); entry != end; ++entry) {
    // In `[x for x in xs]` the use comes first.
    if (entry->second > token && statement_of(entry->second) != statement_of(token)) break;
    earlier = entry->second;
    if (is_in_scope(earlier, token)) in_scope = earlier;
  }
  return in_scope != kNone ? in_scope : earlier;
}

Anatomy::Reach Anatomy::reach_of(uint32_t token) const {
  const uint32_t declaration = declaration_of(token);
  return declaration == kNone ? Undeclared : is_in_scope(declaration, token) ? InScope : DeclaredEarlier;
}

// From the comma or bracket before the name to the comma, bracket or value after it.
Range Anatomy::declarator_around(uint32_t declaration) const {
  const Range statement = function_.statements[statement_of(declaration)].tokens;
  const auto ends = [&](uint32_t token, int& depth, int direction) {
    const std::string_view mark = spelling(token);
    const bool is_angle = function_.tokens[token].filler && is_any(mark, {"<", ">"});
    depth += direction * (is_angle ? (mark == "<" ? 1 : -1) : bracket_step(mark));
    return depth < 0 ||
           (depth == 0 &&
            (is_any(mark, {",", ";", ":="}) || is_listed(function_.language->words.before_source, mark))) ||
           mark == "{";
  };
  Range range = {declaration, declaration + 1};
  for (int depth = 0; range.begin > statement.begin && !ends(range.begin - 1, depth, -1);) --range.begin;
  for (int depth = 0; range.end < statement.end && !ends(range.end, depth, 1);) ++range.end;
  return range;
}

std::vector<const Token*> Anatomy::type_of(uint32_t declaration) const {
  std::vector<const Token*> type;
  const auto add = [&](Range range) {
    for (const Token& token : std::span(function_.tokens).subspan(range.begin, range.size())) {
      if (token.role != Role::Local) type.push_back(&token);
    }
  };
  const auto is_word = [&](const Token* token) { return is_word_byte(function_.spelling(*token)[0]); };
  const Range own = declarator_around(declaration);
  add(own);
  if (std::ranges::any_of(type, is_word) || spelling(own.begin - 1) != "," || statement_of(declaration) == 0)
    return type;
  // The `b` of `int a, *b` has the words that stand before `a`.
  uint32_t first = function_.statements[statement_of(declaration)].tokens.begin;
  while (!function_.tokens[first].declares) ++first;
  type.clear();
  add({declarator_around(first).begin, first});
  std::erase_if(type, std::not_fn(is_word));
  add(own);
  return type;
}

Range Anatomy::header_around(uint32_t token) const {
  const uint32_t node =
      innermost(token, [&](uint32_t at) { return at == 0 || is(at, kFunction | kClosure); });
  const uint32_t first = node == kNone || node == 0 ? 0 : std::min(nodes_[node].tokens.begin, token);
  const Range statement = function_.statements[statement_of(first)].tokens;
  uint32_t end = first;
  for (int depth = 0; end < statement.end && (depth > 0 || !is_any(spelling(end), {"{", "=", "=>"})); ++end)
    depth += bracket_step(spelling(end));
  return {first, end};
}

std::string Anatomy::result_type(Range header) const {
  std::string type;
  int depth = 0;
  bool has_name = false;
  bool has_parameters = false;
  for (uint32_t token = header.begin; token < header.end; ++token) {
    const std::string_view word = spelling(token);
    has_name |= depth == 0 && word == function_.short_name();
    const int step = word == "(" || word == ")" ? bracket_step(word) : 0;
    const bool is_outside = has_parameters || (depth == 0 && step == 0);
    depth += step;
    has_parameters |= has_name && step < 0 && depth == 0;
    const bool names_function = word == function_.short_name() || word == "::" || spelling(token + 1) == "::";
    if (is_outside && !names_function && !is_listed(function_.language->words.modifiers, word))
      type.append(word).append(" ");
  }
  return type;
}

std::string_view Anatomy::loop_around(uint32_t token) const {
  const auto name = [&](uint32_t node) { return type_name(*function_.language, function_.tree[node].type); };
  const uint32_t node = innermost(token, [&](uint32_t at) {
    return is(at, kClosure) || std::ranges::any_of(split(name(at), '_'), [&](std::string_view part) {
             return is_listed(function_.language->words.loops, part);
           });
  });
  return node == kNone ? "" : name(node);
}

}  // namespace dejabug
