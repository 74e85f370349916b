#include "syntax/outside.h"

#include <algorithm>

#include "base/text.h"
#include "syntax/function_builder.h"
#include "syntax/naming.h"
#include "syntax/outline.h"

namespace dejabug {
namespace {

// Less code than this around a function, as in `const f = ...` or `test("name", ...)`, only introduces it.
constexpr size_t kLeastWrapperTokens = 20;

class OutsideFinder {
 public:
  OutsideFinder(const Language& language, const SyntaxTree& tree, std::string_view text,
                std::span<const uint32_t> functions)
      : language_(language),
        tree_(tree),
        nodes_(tree.nodes),
        text_(text),
        namer_(language, tree, text),
        functions_(functions) {}

  std::vector<PlacedFunction> find() && {
    if (!nodes_.empty()) visit(0, "", 0);
    return std::move(units_);
  }

 private:
  std::string_view spelling(uint32_t index) const {
    return text_.substr(nodes_[index].bytes.begin, nodes_[index].bytes.size());
  }

  bool is_function(uint32_t index) const { return std::ranges::binary_search(functions_, index); }

  bool holds_function(Range range) const {
    const auto next = std::ranges::lower_bound(functions_, range.begin);
    return next != functions_.end() && *next < range.end;
  }

  // Whether a node outside the functions and scopes in the range passes the test.
  template <class Test>
  bool any_own(Range range, const Test& test) const {
    for (uint32_t index = range.begin; index < range.end;) {
      const bool is_own = !is_function(index) && !nodes_[index].is(kScope);
      if (is_own && test(index)) return true;
      index = is_own ? index + 1 : nodes_[index].end;
    }
    return false;
  }

  // A `=` in parentheses gives a parameter its default, or names an argument.
  bool gives_value(uint32_t item) const {
    const bool is_group =
        item + 1 < nodes_[item].end && is_listed(language_.words.groupers, spelling(item + 1));
    int depth = 0;
    return any_own({item, nodes_[item].end}, [&](uint32_t index) {
      depth += static_cast<int>(spelling(index) == "(") - static_cast<int>(spelling(index) == ")");
      return spelling(index) == "=" && (depth == 0 || is_group);
    });
  }

  bool holds_statements(uint32_t parent) const {
    const Scripting scripting = language_.lexis.scripting;
    if (parent == 0) return scripting != Scripting::Nowhere;
    return scripting == Scripting::AlsoInClasses && nodes_[parent].is(kBlock) &&
           nodes_[nodes_[parent].parent].is(kScope);
  }

  // As `export class A {}` does.
  bool defines_scope(uint32_t item) const {
    uint32_t last = item;
    for (uint32_t part = item + 1; part < nodes_[item].end; part = nodes_[part].end) last = part;
    return nodes_[item].is(kScope) || nodes_[last].is(kScope);
  }

  // Or any other container that the outline cuts into, whose members must each come out as they would alone.
  bool is_namespace(uint32_t item) const {
    const std::string_view header = spelling(item).substr(0, spelling(item).find_first_of("{(=\n"));
    return std::ranges::any_of(
        words_in(header), [&](std::string_view word) { return is_listed(language_.lexis.containers, word); });
  }

  void visit(uint32_t parent, const std::string& scope, int depth) {
    constexpr int kMaxDepth = 100;
    const bool in_script = holds_statements(parent);
    Range run;
    for (uint32_t item = parent + 1; item < nodes_[parent].end && depth < kMaxDepth;
         item = nodes_[item].end) {
      const SyntaxNode& node = nodes_[item];
      if (!node.is(kNamed) || (run.empty() && spelling(item) == ";")) continue;
      const bool is_code = !node.is(kImport | kError) && !is_function(item) && !defines_scope(item);
      if (in_script && is_code && !stands_alone(language_, spelling(item))) {
        run = {run.empty() ? item : run.begin, node.end};
        continue;
      }
      add(std::exchange(run, {}), scope);
      const Range own = {item, node.end};
      const bool is_statement = in_script && !is_namespace(item);
      if (is_code &&
          (node.is(kData) ? gives_value(item) : is_statement && (gives_value(item) || holds_function(own)))) {
        add(own, scope);
      } else if (!is_function(item) && !node.is(kImport | kFunction | kClosure)) {
        const std::string name = node.is(kScope) ? namer_.own_name(item) : "";
        visit(item, name.empty() || scope.size() > kMaxNameBytes ? scope : scope + name + ".", depth + 1);
      }
    }
    add(run, scope);
  }

  void add(Range range, const std::string& scope) {
    if (range.empty()) return;
    bool is_data = !any_own(range, [&](uint32_t index) { return nodes_[index].is(kBlock); });
    // In a class, a call such as `validates :name` declares something too. `"use strict";` does nothing.
    for (uint32_t item = range.begin; item < range.end && scope.empty(); item = nodes_[item].end)
      is_data &= !nodes_[item].is(kNamed) || gives_value(item) || nodes_[item].end <= item + 2 ||
                 (nodes_[item].end == item + 3 && nodes_[item + 1].is(kString));
    const std::string name = is_data && nodes_[range.begin].end == range.end && gives_value(range.begin)
                                 ? namer_.data_name(range.begin)
                                 : "";
    const PlacedFunction unit = build_run({.language = &language_,
                                           .name = scope + (name.empty() ? std::string(kTopLevel) : name),
                                           .kind = is_data ? Function::Data : Function::Statements},
                                          tree_, range, functions_, text_);
    if (unit && unit->tokens.size() >= (holds_function(range) ? kLeastWrapperTokens : 3))
      units_.push_back(unit);
  }

  const Language& language_;
  const SyntaxTree& tree_;
  const std::vector<SyntaxNode>& nodes_;
  std::string_view text_;
  Namer namer_;
  std::span<const uint32_t> functions_;
  std::vector<PlacedFunction> units_;
};

}  // namespace

std::vector<PlacedFunction> units_outside(const Language& language, const SyntaxTree& tree,
                                          std::string_view text, std::span<const uint32_t> functions) {
  return OutsideFinder(language, tree, text, functions).find();
}

}  // namespace dejabug
