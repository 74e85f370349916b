#include "tbcnn/batch.h"

#include <absl/container/flat_hash_map.h>

#include "base/hash.h"

namespace dejabug {
namespace {

using Rows = absl::flat_hash_map<uint64_t, uint32_t>;

// Replaces each node's row in the layer below by its row in `layer`.
void climb(const NodeTree& tree, std::vector<uint32_t>& rows, Rows& known, Batch::Layer& layer,
           std::vector<uint32_t>& pending) {
  pending.clear();
  for (size_t node = tree.size(); node-- > 0;) {
    const std::span<const uint32_t> reversed_children = std::span(pending).last(tree[node].children);
    uint64_t identity = mix(0, rows[node]);
    for (const uint32_t child : reversed_children) identity = mix(identity, child);
    const auto [entry, is_new] = known.try_emplace(identity, layer.windows.size());
    if (is_new) {
      const auto first = static_cast<uint32_t>(layer.children.size());
      layer.children.insert(layer.children.end(), reversed_children.rbegin(), reversed_children.rend());
      layer.windows.push_back({rows[node], {first, first + tree[node].children}});
    }
    pending.resize(pending.size() - tree[node].children);
    pending.push_back(std::exchange(rows[node], entry->second));
  }
}

}  // namespace

Batch::Batch(std::span<const NodeTree* const> trees, std::span<const Labels> views, size_t depth)
    : layers(depth) {
  std::vector<Rows> known(depth + 1);
  std::vector<uint32_t> rows;
  std::vector<uint32_t> pending;
  std::vector<uint32_t> positions;
  for (const NodeTree* tree : trees) {
    for (const Labels view : views) {
      rows.clear();
      for (const NetNode& node : *tree) {
        const auto [entry, is_new] =
            known[depth].try_emplace((uint64_t{node.type} << 16) | node.name_under(view), labels.size());
        if (is_new) labels.push_back({node.type, node.name_under(view)});
        rows.push_back(entry->second);
      }
      for (size_t layer = 0; layer < depth; ++layer) climb(*tree, rows, known[layer], layers[layer], pending);
      std::vector<Share>& shares = entries.emplace_back();
      positions.resize(layers.back().windows.size());
      for (const uint32_t row : rows) {
        if (positions[row] >= shares.size() || shares[positions[row]].row != row) {
          positions[row] = static_cast<uint32_t>(shares.size());
          shares.push_back({row, 0});
        }
        shares[positions[row]].of_tree += 1.0F / static_cast<float>(rows.size());
      }
    }
  }
}

}  // namespace dejabug
