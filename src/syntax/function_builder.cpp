#include "syntax/function_builder.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "base/text.h"

namespace dejabug {
namespace {

bool is_punctuation(std::string_view text) {
  return text.size() == 1 && std::string_view("(){}[];,.:").find(text[0]) != std::string_view::npos;
}

class Builder {
 public:
  Builder(Function& function, const SyntaxTree& tree, uint32_t root, std::string_view text)
      : function_(function), nodes_(tree.nodes), root_(root), text_(text) {}

  // Token bytes and lines still count from the start of the parsed text afterwards.
  void walk() {
    const uint32_t size = nodes_[root_].end - root_;
    function_.tokens.reserve(size * 2 / 3);
    function_.tree.reserve(size * 2 / 3);
    for (uint32_t index = root_; index < nodes_[root_].end; ++index) {
      while (!open_.empty() && nodes_[open_.back().node].end <= index) leave();
      if (is_documentation(index)) {
        index = nodes_[index].end - 1;
      } else {
        enter(index);
      }
    }
    while (!open_.empty()) leave();
    for (const uint32_t index : variables_) {
      Token& token = function_.tokens[index];
      if (declared_.contains(text_.substr(token.bytes.begin, token.bytes.size()))) token.role = Role::Local;
    }
  }

 private:
  struct Open {
    uint32_t node;
    uint32_t tree_node;  // Or that of the nearest ancestor in the compact tree.
    bool filler;
    bool declares;
    bool needs_end;
    bool in_body;  // Past the block's opening brace, if it has one.
    bool needless_parentheses;
  };

  std::string_view spelling(uint32_t index) const {
    return text_.substr(nodes_[index].bytes.begin, nodes_[index].bytes.size());
  }

  // A statement that is only a string, such as a docstring, counts as a comment.
  bool is_documentation(uint32_t index) const {
    return nodes_[index].is(kStatement) && nodes_[index].end == index + 2 && nodes_[index + 1].is(kString);
  }

  uint32_t child_spelled(uint32_t parent, std::initializer_list<std::string_view> marks) const {
    for (uint32_t child = parent + 1; child < nodes_[parent].end; child = nodes_[child].end) {
      if (!nodes_[child].is(kNamed) && is_any(spelling(child), marks)) return child;
    }
    return kNone;
  }

  bool are_needless(uint32_t parentheses) const {
    const uint32_t inner = parentheses + 2;
    const uint32_t outer = nodes_[parentheses].parent;
    if (inner >= nodes_[parentheses].end) return false;
    if (!nodes_[inner].is(kOperation) || nodes_[outer].is(kStatement | kBinder | kParentheses)) return true;
    return child_spelled(inner, {"==", "!=", "<", ">", "<=", ">=", "===", "!==", "instanceof"}) != kNone &&
           child_spelled(outer, {"&&", "||", "?", "="}) != kNone;
  }

  bool is_declared(const SyntaxNode& node, uint32_t index) const {
    if (open_.empty() || !open_.back().declares || is_any(previous_, {"=", "in"})) return false;
    // In a pattern, a capital starts the name of a variant, not of a variable.
    const bool in_pattern = node.field == Field::Pattern || nodes_[node.parent].field == Field::Pattern;
    if (in_pattern && node.is(kVariable) &&
        std::isupper(static_cast<unsigned char>(spelling(index)[0])) != 0) {
      return false;
    }
    return node.field == Field::None || node.field == Field::Name || node.field == Field::Declarator ||
           node.field == Field::Pattern || node.field == Field::Target;
  }

  void enter(uint32_t index) {
    const SyntaxNode& node = nodes_[index];
    const bool is_bare = starts_statement(node, index);
    const bool filler = node.is(kFiller) || (!open_.empty() && open_.back().filler);
    const bool declared = is_declared(node, index);
    function_.has_errors |= node.is(kError | kIncomplete);
    if (node.end == index + 1) {
      take_token(index, filler, declared);
      if (is_bare) end_block();
      return;
    }
    open_.push_back({.node = index,
                     .tree_node = node.is(kParentheses) && !open_.empty() ? open_.back().tree_node
                                                                          : add_node(node, kNone),
                     .filler = filler,
                     .declares = node.is(kBinder) || (declared && node.is(kPattern)),
                     .needs_end = is_bare || node.is(kBlock),
                     .in_body = node.is(kList) || (node.is(kBlock) && child_spelled(index, {"{"}) == kNone),
                     .needless_parentheses = node.is(kParentheses) && index != root_ && are_needless(index)});
  }

  // Returns whether the statement is a body without braces.
  bool starts_statement(const SyntaxNode& node, uint32_t index) {
    if (open_.empty() || !node.is(kNamed)) return false;
    if (open_.back().in_body) {
      if (node.field == Field::None || node.field == Field::Body) next_ = Statement::Plain;
      return false;
    }
    const bool is_bare = node.is(kStatement) && !node.is(kBlock) && is_any(previous_, {")", "else", "do"}) &&
                         !(previous_ == "else" && index + 1 < node.end && spelling(index + 1) == "if");
    if (is_bare) next_ = Statement::Bare;
    return is_bare;
  }

  void leave() {
    if (open_.back().needs_end) end_block();
    open_.pop_back();
  }

  void end_block() {
    const auto at = static_cast<uint32_t>(function_.tokens.size());
    if (at > 0) function_.statements.push_back({.tokens = {at, at}, .kind = Statement::End});
    next_ = Statement::Sequel;
  }

  uint32_t add_node(const SyntaxNode& node, uint32_t token) {
    if (!open_.empty()) ++function_.tree[open_.back().tree_node].children;
    function_.tree.push_back({0, token, node.type});
    return static_cast<uint32_t>(function_.tree.size() - 1);
  }

  static Role role_of(const SyntaxNode& node) {
    if (node.is(kVariable | kName)) return Role::Name;
    if (node.is(kPrimitive)) return Role::Primitive;
    if (node.is(kConstant)) return Role::Constant;
    return node.is(kString) ? Role::String : Role::Syntax;
  }

  void take_token(uint32_t index, bool filler, bool declared) {
    const SyntaxNode& node = nodes_[index];
    const std::string_view text = spelling(index);
    if (trim(text).empty()) return;
    const auto at = static_cast<uint32_t>(function_.tokens.size());
    const bool is_mark = !node.is(kNamed) && is_punctuation(text);
    if (is_mark && !open_.empty()) filler |= place_mark(text[0]);
    if (next_) function_.statements.push_back({.tokens = {at, at}, .kind = *next_});
    next_.reset();
    if (is_mark && text == "}" && function_.statements.back().kind == Statement::End)
      next_ = Statement::Sequel;
    function_.statements.back().tokens.end = at + 1;
    function_.tokens.push_back(
        {node.bytes, node.line, 0, role_of(node), filler, declared && node.is(kVariable)});

    if (node.is(kVariable) && declared) declared_.insert(text);
    if (node.is(kVariable) && !is_any(previous_, {".", "::", "?."}) &&
        (declared || node.field != Field::Name)) {
      variables_.push_back(at);
    }
    if (node.is(kNamed) || open_.empty() || (!is_mark && !repeats_parent(text))) add_node(node, at);
    previous_ = text;
  }

  // Returns whether the mark is a filler.
  bool place_mark(char mark) {
    Open& parent = open_.back();
    const bool of_block = nodes_[parent.node].is(kBlock);
    if (mark == '{' && of_block) {
      parent.in_body = true;
    } else if (mark == '}' && of_block) {
      parent.needs_end = false;
      next_ = Statement::End;
    } else if (mark == '.' && previous_ == "this") {
      function_.tokens.back().filler = true;
    } else if (mark == '(' || mark == ')') {
      return parent.needless_parentheses;
    } else if (mark != ',' && mark != ';') {
      return false;
    }
    return true;
  }

  // As the keyword `if` does in an if_statement.
  bool repeats_parent(std::string_view keyword) const {
    return is_word_byte(keyword[0]) &&
           type_name(*function_.language, nodes_[open_.back().node].type).starts_with(keyword);
  }

  Function& function_;
  const std::vector<SyntaxNode>& nodes_;
  uint32_t root_;
  std::string_view text_;
  std::vector<Open> open_;
  std::optional<Statement::Kind> next_ = Statement::Plain;  // Set when the next token starts a statement.
  std::string_view previous_;
  absl::flat_hash_set<std::string_view> declared_;
  std::vector<uint32_t> variables_;
};

}  // namespace

PlacedFunction build_function(Function header, const SyntaxTree& tree, uint32_t root, std::string_view text) {
  auto function = std::make_shared<Function>(std::move(header));
  Builder(*function, tree, root, text).walk();
  if (function->tokens.empty()) return {};
  const uint32_t line = function->tokens.front().line;
  uint32_t offset = function->tokens.front().bytes.begin;
  while (offset > 0 && (text[offset - 1] == ' ' || text[offset - 1] == '\t')) --offset;
  function->text = text.substr(offset, function->tokens.back().bytes.end - offset);
  for (Token& token : function->tokens) {
    token.bytes = {token.bytes.begin - offset, token.bytes.end - offset};
    token.line -= line;
  }
  // Its own name says nothing about what a function does.
  for (uint32_t index = 0; index < function->statements.front().tokens.end; ++index) {
    Token& token = function->tokens[index];
    token.filler |= token.role == Role::Name && function->spelling(token) == function->short_name();
  }
  function->seal();
  return {std::move(function), line, offset};
}

}  // namespace dejabug
