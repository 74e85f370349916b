#include "kernel/forest.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr std::array<std::string_view, 3> kNames = {"stk", "sstk", "ptk"};

}  // namespace

std::string_view name_of(KernelKind kind) {
  return kNames[static_cast<size_t>(kind)];
}

KernelKind kernel_named(std::string_view name) {
  const auto* found = std::ranges::find(kNames, lower_case(name));
  if (found == kNames.end()) throw Error("unknown kernel '{}'; use stk, sstk or ptk", name);
  return static_cast<KernelKind>(found - kNames.begin());
}

Forest::Forest(const KernelSettings& settings) : settings_(settings) {
  for (const double factor : {settings.lambda, settings.mu, settings.terminal_factor}) {
    if (!std::isfinite(factor) || factor < 0)
      throw Error("lambda, mu and terminal_factor must not be negative");
  }
}

uint32_t Forest::intern(uint64_t label, std::span<const uint32_t> reversed_children) {
  uint64_t identity = mix(0, label);
  for (const uint32_t child : reversed_children) identity = mix(identity, child);
  const auto [found, is_new] = subtree_ids_.try_emplace(identity, subtrees_.size());
  if (!is_new) return found->second;

  const auto first_child = static_cast<uint32_t>(children_.size());
  uint64_t production = mix(0, label);
  uint32_t internal_nodes = reversed_children.empty() ? 0 : 1;
  for (auto child = reversed_children.rbegin(); child != reversed_children.rend(); ++child) {
    children_.push_back({*child, subtrees_[*child].group});
    production = mix(production, labels_[*child]);
    internal_nodes += subtrees_[*child].internal_nodes;
  }
  uint32_t group = found->second;
  if (settings_.kind != KernelKind::Stk) {
    group = groups_.try_emplace(settings_.kind == KernelKind::Ptk ? label : production, groups_.size())
                .first->second;
  }
  subtrees_.push_back({{first_child, static_cast<uint32_t>(children_.size())}, group, internal_nodes});
  labels_.push_back(label);
  return found->second;
}

TreeId Forest::add(const LabelledTree& tree) {
  std::vector<uint32_t> pending;
  std::vector<uint32_t> all;
  all.reserve(tree.size());
  for (auto node = tree.rbegin(); node != tree.rend(); ++node) {
    const uint32_t id = intern(node->label, std::span(pending).last(node->children));
    pending.resize(pending.size() - node->children);
    pending.push_back(id);
    all.push_back(id);
  }
  // Sums follow the tree's own order, so they do not depend on what else the forest holds.
  Tree& added = trees_.emplace_back();
  absl::flat_hash_map<uint32_t, uint32_t> positions(all.size());
  for (const uint32_t id : all) {
    const bool is_leaf = subtrees_[id].children.empty();
    std::vector<Occurrence>& list = is_leaf ? added.leaves : added.branches;
    const auto [position, is_new] = positions.try_emplace(id, list.size());
    if (is_new) list.push_back({is_leaf ? subtrees_[id].group : id, 0});
    ++list[position->second].count;
  }
  return static_cast<TreeId>(trees_.size() - 1);
}

}  // namespace dejabug
