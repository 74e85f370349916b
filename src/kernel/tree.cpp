#include "kernel/tree.h"

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"

namespace dejabug {

LabelledTree parse_sexpr(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  LabelledTree tree;
  std::vector<size_t> open;
  for (size_t at = 0; (at = text.find_first_not_of(kBlanks, at)) != std::string_view::npos;) {
    if (text[at] == ')' && !open.empty()) {
      open.pop_back();
      ++at;
      continue;
    }
    if (open.empty() && !tree.empty()) throw Error("text after the tree, at column {}", at + 1);
    if (text[at] != '(') throw Error("expected '(' at column {}", at + 1);
    const size_t begin = std::min(text.find_first_not_of(kBlanks, at + 1), text.size());
    at = std::min(text.find_first_of(" \t\r\n()", begin), text.size());
    if (at == begin) throw Error("expected a label at column {}", at + 1);
    if (!open.empty()) ++tree[open.back()].children;
    open.push_back(tree.size());
    tree.push_back({hash_bytes(text.substr(begin, at - begin)), 0});
  }
  if (tree.empty()) throw Error("the tree is empty");
  if (!open.empty()) throw Error("the tree lacks {} closing ')'", open.size());
  return tree;
}

LabelledTree labelled_tree(const Function& function, Labels labels) {
  LabelledTree tree;
  tree.reserve(function.tree.size());
  for (const TreeNode& node : function.tree) {
    uint32_t spelling = 0;
    if (node.token != kNone) {
      const Token& token = function.tokens[node.token];
      if (labels == Labels::Spelled) spelling = fold(hash_bytes(function.spelling(token)));
      if (labels == Labels::WithoutLocals) spelling = token.key();
      if (labels == Labels::TypesOnly) spelling = token.shape();
    }
    tree.push_back({(uint64_t{node.type} << 32) | spelling, node.children});
  }
  return tree;
}

LabelledTree labelled_tree(const Function& function, Labels labels, Range tokens) {
  const LabelledTree whole = labelled_tree(function, labels);
  LabelledTree reversed;
  std::vector<uint8_t> kept;  // For each finished subtree whose parent is yet to come.
  for (size_t index = whole.size(); index-- > 0;) {
    const auto children = kept.end() - whole[index].children;
    const auto kept_children = static_cast<uint32_t>(std::count(children, kept.end(), 1));
    kept.erase(children, kept.end());
    kept.push_back(kept_children > 0 || tokens.contains(function.tree[index].token) ? 1 : 0);
    if (kept.back() != 0) reversed.push_back({whole[index].label, kept_children});
  }
  while (reversed.size() > 1 && reversed.back().children == 1) reversed.pop_back();
  return reversed.empty() ? LabelledTree(1) : LabelledTree(reversed.rbegin(), reversed.rend());
}

}  // namespace dejabug
