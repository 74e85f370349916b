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
  Builder(Function& function, const SyntaxTree& tree, std::string_view text)
      : function_(function), words_(function.language->words), nodes_(tree.nodes), text_(text) {}

  // Makes the nodes that `walk` gets the statements of one block.
  void open_list(uint32_t parent) {
    open_.push_back({.node = parent, .tree_node = add_node(nodes_[parent], kNone), .in_body = true});
  }

  // Token bytes and lines still count from the start of the parsed text afterwards.
  void walk(Range range, std::span<const uint32_t> holes) {
    const uint32_t size = holes.empty() ? range.size() : 0;
    root_ = range.begin;
    function_.tokens.reserve(size * 2 / 3);
    function_.tree.reserve(size * 2 / 3);
    for (uint32_t index = range.begin; index < range.end; ++index) {
      while (!open_.empty() && nodes_[open_.back().node].end <= index) leave();
      if (is_documentation(index) || std::ranges::binary_search(holes, index)) {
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

  uint32_t child_spelled(uint32_t parent, std::string_view marks) const {
    for (uint32_t child = parent + 1; child < nodes_[parent].end; child = nodes_[child].end) {
      if (!nodes_[child].is(kNamed) && is_listed(marks, spelling(child))) return child;
    }
    return kNone;
  }

  bool are_needless(uint32_t parentheses) const {
    const uint32_t inner = parentheses + 2;
    const uint32_t outer = nodes_[parentheses].parent;
    if (inner >= nodes_[parentheses].end) return false;
    if (!nodes_[inner].is(kOperation) || nodes_[outer].is(kStatement | kBinder | kParentheses)) return true;
    return child_spelled(inner, words_.comparisons) != kNone && child_spelled(outer, "&& || ? =") != kNone;
  }

  bool is_declared(const SyntaxNode& node, uint32_t index) const {
    if (open_.empty() || !open_.back().declares || is_listed(words_.before_source, previous_)) return false;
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
                     .in_body = node.is(kList) || (node.is(kBlock) && child_spelled(index, "{") == kNone),
                     .needless_parentheses = node.is(kParentheses) && index != root_ && are_needless(index)});
  }

  // Returns whether the statement is a body without braces.
  bool starts_statement(const SyntaxNode& node, uint32_t index) {
    if (open_.empty() || !node.is(kNamed)) return false;
    if (open_.back().in_body) {
      if (node.field == Field::None || node.field == Field::Body) next_ = Statement::Plain;
      return false;
    }
    const bool is_bare =
        node.is(kStatement) && !node.is(kBlock) && is_listed(words_.before_body, previous_) &&
        !(previous_ == words_.else_word && index + 1 < node.end && spelling(index + 1) == words_.if_word);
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
    function_.tokens.push_back({node.bytes, node.line, 0, role_of(node), filler,
                                declared && node.is(kVariable) && function_.kind != Function::Data});

    if (function_.kind != Function::Callable && is_mark && !open_.empty()) split_rows(text[0]);
    // The name of a constant says which one it is, so it is no local.
    if (node.is(kVariable) && declared && function_.kind != Function::Data) declared_.insert(text);
    if (node.is(kVariable) && !is_any(previous_, {".", "::", "?."}) &&
        (declared || node.field != Field::Name || nodes_[node.parent].is(kPattern))) {
      variables_.push_back(at);
    }
    if (node.is(kNamed) || open_.empty() || (!is_mark && !repeats_parent(text))) add_node(node, at);
    previous_ = text;
  }

  // Each row of a table is a statement, so that an edit to one leaves the others as its context.
  void split_rows(char mark) {
    if (nodes_[open_.back().node].is(kBlock)) return;
    const bool opens = mark == '{' || mark == '[';
    if (mark == '}' || mark == ']') --table_depth_;
    if (opens) ++table_depth_;
    const bool in_call = spelling(open_.back().node + 1) == "(";
    constexpr uint32_t kRowNodes = 40;  // A larger row is a table itself.
    const bool is_table = table_depth_ == 1 ||
                          (table_depth_ > 1 && nodes_[open_.back().node].end - open_.back().node > kRowNodes);
    if (is_table && mark == ',' && !in_call) next_ = Statement::Plain;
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
    } else if (mark == '.' && previous_ == words_.implied_receiver) {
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
  const Words& words_;
  const std::vector<SyntaxNode>& nodes_;
  uint32_t root_ = 0;
  int table_depth_ = 0;
  std::string_view text_;
  std::vector<Open> open_;
  std::optional<Statement::Kind> next_ = Statement::Plain;  // Set when the next token starts a statement.
  std::string_view previous_;
  absl::flat_hash_set<std::string_view> declared_;
  std::vector<uint32_t> variables_;
};

// Cuts the function's own text out, and makes its tokens count from there.
PlacedFunction place(std::shared_ptr<Function> function, std::string_view text) {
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
    token.filler |= function->kind == Function::Callable && token.role == Role::Name &&
                    function->spelling(token) == function->short_name();
  }
  function->seal();
  return {std::move(function), line, offset};
}

}  // namespace

PlacedFunction build_function(Function header, const SyntaxTree& tree, uint32_t root, std::string_view text) {
  auto function = std::make_shared<Function>(std::move(header));
  Builder(*function, tree, text).walk({root, tree.nodes[root].end}, {});
  return place(std::move(function), text);
}

PlacedFunction build_run(Function header, const SyntaxTree& tree, Range nodes,
                         std::span<const uint32_t> holes, std::string_view text) {
  auto function = std::make_shared<Function>(std::move(header));
  Builder builder(*function, tree, text);
  builder.open_list(tree.nodes[nodes.begin].parent);
  builder.walk(nodes, holes);
  return place(std::move(function), text);
}

}  // namespace dejabug
