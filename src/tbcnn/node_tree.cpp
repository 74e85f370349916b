#include "tbcnn/node_tree.h"

#include "base/hash.h"
#include "syntax/parser.h"

namespace dejabug {

uint16_t type_row(std::string_view type) {
  return static_cast<uint16_t>(hash_bytes(type) % kTypeRows);
}

NodeTree node_tree(const Function& function) {
  NodeTree tree;
  tree.reserve(function.tree.size());
  for (const TreeNode& node : function.tree) {
    NetNode& added = tree.emplace_back(
        NetNode{node.children, type_row(type_name(*function.language, node.type)), 0, false});
    if (node.token == kNone || function.tokens[node.token].role == Role::Syntax) continue;
    const Token& token = function.tokens[node.token];
    added.name = static_cast<uint16_t>(1 + (hash_bytes(function.spelling(token)) % (kNameRows - 1)));
    added.is_local = token.role == Role::Local;
  }
  return tree;
}

}  // namespace dejabug
