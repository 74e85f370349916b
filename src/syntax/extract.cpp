#include "syntax/extract.h"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "syntax/function_builder.h"
#include "syntax/naming.h"
#include "syntax/outside.h"
#include "syntax/parser.h"
#include "syntax/preprocess.h"

namespace dejabug {
namespace {

constexpr std::string_view kAnonymous = "<anonymous>";

// Finds and names the functions of a syntax tree.
class Finder {
 public:
  Finder(const Language& language, const SyntaxTree& tree, std::string_view text)
      : language_(language), tree_(tree), nodes_(tree.nodes), text_(text), namer_(language, tree, text) {}

  Extraction find() {
    for (uint32_t index = 0; index < nodes_.size(); ++index) {
      while (!scopes_.empty() && scopes_.back().end <= index) scopes_.pop_back();
      const SyntaxNode& node = nodes_[index];
      if (node.is(kScope)) {
        scopes_.push_back({node.end, qualified(namer_.own_name(index)), depth()});
      } else if (node.is(kFunction | kClosure | kAccessor) && depth() < limits::kFunctionNesting) {
        consider(index);
      } else if (node.is(kError | kBlock) && depth() == 0 && index >= reported_to_ &&
                 could_hide_function(index)) {
        found_.problems.push_back({node.line, "code that does not parse"});
        reported_to_ = node.end;
      }
    }
    found_.errors = tree_.errors;
    return std::move(found_);
  }

  Extraction find_with_outside() {
    found_ = find();
    for (PlacedFunction& unit : units_outside(language_, tree_, text_, outermost_)) keep(std::move(unit));
    std::ranges::stable_sort(found_.functions, {}, &PlacedFunction::offset);
    return std::move(found_);
  }

 private:
  struct Scope {
    uint32_t end;
    std::string name;
    int function_depth;
  };

  int depth() const { return scopes_.empty() ? 0 : scopes_.back().function_depth; }

  std::string_view spelling(uint32_t index) const {
    return index == kNone ? "" : text_.substr(nodes_[index].bytes.begin, nodes_[index].bytes.size());
  }

  // Either the error has brackets enough for one, or it has left a function's body without its header.
  bool could_hide_function(uint32_t index) const {
    const std::string_view text = spelling(index);
    if (nodes_[index].is(kBlock))
      return tree_.errors > 0 && language_.lexis.macros && index > 0 &&
             nodes_[nodes_[index].parent].parent == kNone;
    if (std::ranges::count(text, '{') > std::ranges::count(text, '}')) return true;
    return text.find('\n') != std::string_view::npos && (language_.lexis.nesting == Nesting::Indentation ||
                                                         text.find_first_of("{}>") != std::string_view::npos);
  }

  std::string qualified(std::string_view name) const {
    if (scopes_.empty() || scopes_.back().name.empty()) return std::string(name);
    const std::string& outer = scopes_.back().name;
    return name.empty() || outer.size() > kMaxNameBytes ? outer : outer + "." + std::string(name);
  }

  bool has_body(uint32_t index) const {
    for (uint32_t part = index + 1; part < nodes_[index].end; part = nodes_[part].end) {
      if (nodes_[part].field == Field::Body || spelling(part).starts_with('=')) return true;
    }
    return tree_.first_within(index, kBlock) != kNone;
  }

  bool is_body_of_function(uint32_t index) const {
    return nodes_[index].parent != kNone && nodes_[nodes_[index].parent].is(kFunction | kAccessor);
  }

  // As does a closure that wraps a module. Closures must be asked about in order.
  bool holds_functions(uint32_t closure) {
    next_function_ = std::max(next_function_, closure);
    while (next_function_ < nodes_.size() && !nodes_[next_function_].is(kFunction | kAccessor))
      ++next_function_;
    return next_function_ < nodes_[closure].end;
  }

  // A closure that a function hands to a framework, as in `app.get("/a", ...)`, `it "works" do` or
  // `useEffect(...)`. A short one in `items.map(...)` is only a part of its function.
  bool is_callback(uint32_t closure) const {
    constexpr ptrdiff_t kLeastLines = 3;
    constexpr ptrdiff_t kLongLines = 10;
    constexpr int kLevels = 6;
    uint32_t statement = closure;
    for (int level = 0; !nodes_[nodes_[statement].parent].is(kBlock | kList); ++level) {
      statement = nodes_[statement].parent;
      if (level == kLevels || nodes_[statement].parent == kNone || nodes_[statement].is(kFunction | kClosure))
        return false;
    }
    const ptrdiff_t lines = std::ranges::count(spelling(closure), '\n') + 1;
    const std::string_view call = text_.substr(nodes_[statement].bytes.begin,
                                               nodes_[closure].bytes.begin - nodes_[statement].bytes.begin);
    const bool has_label = tree_.first_within(statement, kString) < closure;
    const bool has_receiver = call.find_first_of(".>") != std::string_view::npos;
    return lines >= (has_label || !has_receiver ? kLeastLines : kLongLines);
  }

  void consider(uint32_t index) {
    const SyntaxNode& node = nodes_[index];
    std::string name = namer_.own_name(index);
    if (node.is(kClosure)) {
      if (std::string assigned = namer_.assigned_name(index); !assigned.empty()) name = std::move(assigned);
      const bool one_line = spelling(index).find('\n') == std::string_view::npos;
      if (depth() > 0 && (one_line || (name.empty() && !is_callback(index)))) return;
      if (depth() == 0 && name.empty() && (one_line || holds_functions(index))) return;
      if (name.empty()) name = namer_.name_from_context(index);
    } else if (!has_body(index) || (node.is(kAccessor) && is_body_of_function(index))) {
      return;
    }
    name = qualified(name.empty() ? kAnonymous : name);
    PlacedFunction placed =
        build_function({.language = &language_, .name = name, .nested = depth() > 0}, tree_, index, text_);
    if (!placed) return;
    keep(std::move(placed));
    if (depth() == 0) outermost_.push_back(index);
    scopes_.push_back({node.end, std::move(name), depth() + 1});
  }

  void keep(PlacedFunction placed) {
    if (placed->tokens.size() > limits::kFunctionTokens ||
        placed->statements.size() > limits::kFunctionStatements) {
      found_.problems.push_back(
          {placed.start_line, fmt::format("{} has over {} tokens or {} statements", placed->name,
                                          limits::kFunctionTokens, limits::kFunctionStatements)});
    } else {
      found_.functions.push_back(std::move(placed));
    }
  }

  const Language& language_;
  const SyntaxTree& tree_;
  const std::vector<SyntaxNode>& nodes_;
  std::string_view text_;
  Namer namer_;
  std::vector<Scope> scopes_;
  std::vector<uint32_t> outermost_;
  uint32_t reported_to_ = 0;
  uint32_t next_function_ = 0;
  Extraction found_;
};

}  // namespace

void Extraction::append(const Extraction& part, const Member& member) {
  for (const PlacedFunction& placed : part.functions) {
    functions.push_back(
        {placed.function, placed.start_line + member.line, placed.offset + member.bytes.begin});
  }
  errors += part.errors;
  for (const Problem& problem : part.problems)
    problems.push_back({problem.line + member.line, problem.reason});
}

size_t Extraction::bytes() const {
  size_t total = sizeof(Extraction) * 2;
  for (const PlacedFunction& placed : functions) total += placed->bytes();
  return total;
}

Extraction extract_member(const Language& language, std::string_view text, const Outline& outline,
                          const Member& member, const Parsing& parsing) {
  if (!member.may_hold_unit) return {};
  const Surround& surround = outline.surrounds[member.surround];
  const std::string_view opening = member.bytes.begin == 0 ? std::string_view() : surround.opening;
  const std::string source = fmt::format(
      "{}{}{}\n", opening, text.substr(member.bytes.begin, member.bytes.size()), surround.closing);
  const std::optional<SyntaxTree> tree = parse_source(language, source, parsing);
  if (!tree) return {.problems = {{0, "code too long or tangled to parse"}}};

  Extraction found = Finder(language, *tree, source).find_with_outside();
  std::erase_if(found.functions, [&](const PlacedFunction& placed) {
    return placed.offset < opening.size() ||
           placed.offset + placed->text.size() > opening.size() + member.bytes.size();
  });
  const auto opening_lines = static_cast<uint32_t>(std::ranges::count(opening, '\n'));
  for (PlacedFunction& placed : found.functions) {
    placed.start_line -= opening_lines;
    placed.offset -= opening.size();
  }
  for (Problem& problem : found.problems) problem.line -= std::min(problem.line, opening_lines);
  return found;
}

Extraction extract_all(const Language& language, std::string_view text, const Outline& outline,
                       const Parsing& parsing) {
  Extraction all;
  for (const Member& member : outline.members)
    all.append(extract_member(language, text, outline, member, parsing), member);
  return all;
}

Extraction settle(const Language& language, std::string_view text, Extraction by_member) {
  if (!doubts_cut(language, by_member)) return by_member;
  Extraction whole = extract_all(language, text, whole_outline(language, text), {.at_once = true});
  const auto sound_functions = [](const Extraction& found) {
    return std::ranges::count_if(found.functions, [](const PlacedFunction& one) {
      return one->kind == Function::Callable && !one->has_errors;
    });
  };
  const bool is_better =
      (whole.errors == 0 && whole.problems.empty()) || sound_functions(whole) > sound_functions(by_member);
  return is_better ? std::move(whole) : std::move(by_member);
}

FunctionPointer extract_again(const Function& unit, std::string_view text) {
  if (unit.kind == Function::Callable) return extract_snippet(*unit.language, text);
  // A field parses only inside a class.
  for (const std::string_view opening : {"", "class C {\n"}) {
    const std::string source =
        fmt::format("{}{}{}\n{}", unit.language->lexis.preamble, opening, text, opening.empty() ? "" : "}\n");
    const std::optional<SyntaxTree> tree = parse_source(*unit.language, source);
    const Extraction found = tree ? Finder(*unit.language, *tree, source).find_with_outside() : Extraction();
    if (found.errors == 0 && found.functions.size() == 1 &&
        found.functions.front()->kind != Function::Callable)
      return found.functions.front().function;
  }
  return nullptr;
}

FunctionPointer extract_snippet(const Language& language, std::string_view text) {
  if (text.size() > limits::kFileBytes)
    throw Error("the code is larger than {} MB", limits::kFileBytes >> 20);
  const std::string_view preamble =
      text.find(trim(language.lexis.preamble)) == std::string_view::npos ? language.lexis.preamble : "";
  std::string source = fmt::format("{}{}\n", preamble, text);
  std::optional<SyntaxTree> tree = parse_source(language, source);
  if (!tree) throw Error("the code is too long or tangled to parse");
  Extraction found = Finder(language, *tree, source).find();
  if (tree->errors > 0 || found.functions.empty()) {
    // A constructor or method may parse only inside a class.
    const std::string wrapped = fmt::format("{}class C {{\n{}\n}}\n", preamble, text);
    const std::optional<SyntaxTree> member = parse_source(language, wrapped);
    if (member && member->errors <= tree->errors) found = Finder(language, *member, wrapped).find();
  }
  const auto is_outer = [](const PlacedFunction& placed) { return !placed->nested; };
  if (std::ranges::count_if(found.functions, is_outer) == 1) return found.functions.front().function;
  const PlacedFunction program =
      build_function({.language = &language, .name = "<program>"}, *tree, 0, source);
  if (!program) throw Error("there is no code");
  if (program->tokens.size() > limits::kFunctionTokens)
    throw Error("the code has over {} tokens", limits::kFunctionTokens);
  return program.function;
}

}  // namespace dejabug
