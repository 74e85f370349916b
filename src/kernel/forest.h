#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "kernel/tree.h"

namespace dejabug {

enum class KernelKind : uint8_t { Stk, Sstk, Ptk };

// "stk", "sstk" or "ptk". The reverse throws Error on any other name.
std::string_view name_of(KernelKind kind);
KernelKind kernel_named(std::string_view name);

// The defaults are KeLP's, which the tree-kernel paper used.
struct KernelSettings {
  KernelKind kind = KernelKind::Sstk;
  double lambda = 0.4;
  double mu = 0.4;
  double terminal_factor = 1;
  bool include_leaves = true;
  uint32_t max_subseq = 0;  // 0 for no limit.
};

using TreeId = uint32_t;

// Trees made ready for one kernel: each distinct subtree is stored once, and numbered after its children.
// Reading is thread-safe while nothing is added.
class Forest {
 public:
  // A subtree scores only against those of its own group: of its label in PTK, of its production in SSTK.
  struct Member {
    uint32_t subtree;
    uint32_t group;
  };
  struct Subtree {
    Range children;
    uint32_t group;
    uint32_t internal_nodes;
  };
  struct Occurrence {
    uint32_t id;  // A subtree, or in `leaves` the group of one.
    float count;
  };
  struct Tree {
    std::vector<Occurrence> leaves;
    std::vector<Occurrence> branches;  // Children before parents.
  };

  explicit Forest(const KernelSettings& settings);

  TreeId add(const LabelledTree& tree);

  const KernelSettings& settings() const { return settings_; }
  const Tree& tree(TreeId id) const { return trees_[id]; }
  const Subtree& subtree(uint32_t id) const { return subtrees_[id]; }
  std::span<const Member> children(const Subtree& subtree) const {
    return {children_.data() + subtree.children.begin, subtree.children.size()};
  }
  size_t tree_count() const { return trees_.size(); }
  size_t subtree_count() const { return subtrees_.size(); }
  size_t group_count() const { return groups_.size(); }

 private:
  uint32_t intern(uint64_t label, std::span<const uint32_t> reversed_children);

  KernelSettings settings_;
  std::vector<Subtree> subtrees_;
  std::vector<uint64_t> labels_;
  std::vector<Member> children_;
  std::vector<Tree> trees_;
  absl::flat_hash_map<uint64_t, uint32_t> subtree_ids_;
  absl::flat_hash_map<uint64_t, uint32_t> groups_;
};

}  // namespace dejabug
