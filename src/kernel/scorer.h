// The three kernels of the tree-kernel paper (section II), for one query tree against many.
//
// K(query, tree) is a sum over the tree's distinct subtrees y of count(y) * G(y), where G(y) sums D(x, y)
// over the query's subtrees x. Only x in y's group can score, so y gets a row of D as long as that group.
// Rows and G are kept, so a subtree that many trees share is scored once. Children come before parents,
// so nothing recurses. STK needs no rows: it is a sparse dot product.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "kernel/forest.h"

namespace dejabug {

template <class Number>
class Scorer {
 public:
  explicit Scorer(const Forest& forest) : forest_(forest), settings_(forest.settings()) {}

  void set_query(TreeId query) {
    for (const uint32_t group : used_groups_) {
      weights_[group] = 0.0;
      if (settings_.kind != KernelKind::Stk) groups_[group] = {};
    }
    used_groups_.clear();
    follow_forest();
    const Forest::Tree& tree = forest_.tree(query);
    if (settings_.kind == KernelKind::Stk) {
      weigh_subtrees(tree);
    } else {
      arrange_groups(tree);
    }
  }

  // Throws Error past limits::kKernelSteps or limits::kKernelCells.
  Number score(TreeId id) {
    if (known_subtrees_ != forest_.subtree_count()) follow_forest();
    const Forest::Tree& tree = forest_.tree(id);
    Number total = dot(tree.leaves);
    if (settings_.kind == KernelKind::Stk) return total + dot(tree.branches);
    steps_ = 0;
    for (size_t i = 0; i < tree.branches.size(); ++i) {
      const auto [y, count] = tree.branches[i];
      const Forest::Subtree& subtree = forest_.subtree(y);
      if (groups_[subtree.group].members.empty()) continue;
      if (memos_[y].stamp != stamp_) {
        make_room(groups_[subtree.group], std::span(tree.branches).subspan(i));
        fill_row(y, subtree);
      }
      total += memos_[y].sum * Number(count);
    }
    return total;
  }

 private:
  static constexpr size_t kTidyCells = 1 << 20;

  // The query's subtrees of one group, and their children side by side.
  struct Group {
    Range members;
    Range slots;
  };
  struct Member {
    uint32_t subtree;
    uint32_t children;
    Number count;
  };
  // A child of a query subtree, as a position in the rows of its own group.
  struct Slot {
    uint32_t group;
    uint32_t position;
  };
  struct Memo {
    uint32_t stamp = 0;
    uint32_t row = 0;
    uint32_t position = 0;  // Within its group, for a subtree of the query.
    Number sum = 0.0;
  };

  void follow_forest() {
    known_subtrees_ = forest_.subtree_count();
    if (settings_.kind == KernelKind::Stk) {
      weights_.resize(known_subtrees_, 0.0);
      return;
    }
    weights_.resize(forest_.group_count(), 0.0);
    groups_.resize(forest_.group_count());
    memos_.resize(known_subtrees_);
  }

  Number dot(const std::vector<Forest::Occurrence>& occurrences) const {
    // Two sums keep the processor's adders busy.
    Number even = 0.0;
    Number odd = 0.0;
    size_t i = 0;
    for (; i + 1 < occurrences.size(); i += 2) {
      even += weights_[occurrences[i].id] * Number(occurrences[i].count);
      odd += weights_[occurrences[i + 1].id] * Number(occurrences[i + 1].count);
    }
    if (i < occurrences.size()) even += weights_[occurrences[i].id] * Number(occurrences[i].count);
    return even + odd;
  }

  void add_weight(uint32_t group, Number weight) {
    used_groups_.push_back(group);
    weights_[group] += weight;
  }

  void weigh_subtrees(const Forest::Tree& tree) {
    if (settings_.include_leaves) {
      for (const auto [leaf, count] : tree.leaves) add_weight(leaf, settings_.lambda * count);
    }
    for (const auto [id, count] : tree.branches) {
      const uint32_t exponent = forest_.subtree(id).internal_nodes;
      while (powers_.size() <= exponent) powers_.push_back(powers_.back() * Number(settings_.lambda));
      add_weight(id, powers_[exponent] * Number(count));
    }
  }

  Number leaf_score() const {
    return settings_.mu * settings_.lambda * settings_.lambda * settings_.terminal_factor;
  }

  void arrange_groups(const Forest::Tree& tree) {
    const bool partial = settings_.kind == KernelKind::Ptk;
    const auto count_member = [&](uint32_t group, uint32_t children) {
      if (groups_[group].members.end++ == 0) used_groups_.push_back(group);
      groups_[group].slots.end += children;
    };
    for (const auto [id, count] : tree.branches)
      count_member(forest_.subtree(id).group, forest_.subtree(id).children.size());
    if (partial) {
      for (const auto [group, count] : tree.leaves) count_member(group, 0);
    }
    Group totals;
    for (const uint32_t id : used_groups_) {
      const Group sizes = std::exchange(groups_[id], totals);
      totals.members.begin = totals.members.end += sizes.members.end;
      totals.slots.begin = totals.slots.end += sizes.slots.end;
    }
    members_.resize(totals.members.end);
    slots_.resize(totals.slots.end);
    columns_.resize(totals.slots.end);

    // A group's leaf, if it has one, takes position 0.
    for (const auto [group, count] : tree.leaves) {
      if (partial) members_[groups_[group].members.end++] = {kNone, 0, count};
      if (partial || settings_.include_leaves)
        add_weight(group, (partial ? leaf_score() : settings_.lambda) * Number(count));
    }
    for (const auto [id, count] : tree.branches) {
      const Forest::Subtree& subtree = forest_.subtree(id);
      Group& group = groups_[subtree.group];
      memos_[id].position = group.members.size();
      members_[group.members.end++] = {id, subtree.children.size(), count};
      for (const Forest::Member& child : forest_.children(subtree)) {
        slots_[group.slots.end++] = {child.group, is_leaf(child) ? 0 : memos_[child.subtree].position};
      }
      if (partial) weights_[subtree.group] += leaf_score() * Number(count);
    }
    start_rows();
  }

  bool is_leaf(const Forest::Member& member) const {
    return forest_.subtree(member.subtree).children.empty();
  }

  // All leaves share the row at 0, which is as long as any group.
  void start_rows() {
    ++stamp_;
    used_cells_ = members_.size();
    if (rows_.size() < used_cells_) rows_.resize(used_cells_);
    std::fill_n(rows_.begin(), used_cells_, settings_.kind == KernelKind::Ptk ? leaf_score() : 0.0);
  }

  // Past a size, keeps only the rows that the subtrees still to come will read.
  void make_room(const Group& group, std::span<const Forest::Occurrence> remaining) {
    if (used_cells_ + group.members.size() <= rows_.size()) return;
    if (used_cells_ >= kTidyCells) {
      const std::vector<Number> old_rows = std::exchange(rows_, {});
      const uint32_t old_stamp = stamp_;
      start_rows();
      for (const Forest::Occurrence& parent : remaining) {
        for (const Forest::Member& child : forest_.children(forest_.subtree(parent.id))) {
          Memo& memo = memos_[child.subtree];
          if (memo.stamp != old_stamp) continue;
          const auto row = old_rows.begin() + memo.row;
          memo.row = static_cast<uint32_t>(rows_.size());
          memo.stamp = stamp_;
          rows_.insert(rows_.end(), row, row + groups_[child.group].members.size());
        }
      }
      used_cells_ = rows_.size();
      if (used_cells_ * 2 > limits::kKernelCells)
        throw Error("the trees are too large: the kernel needs over {} cells", limits::kKernelCells);
      rows_.resize(kTidyCells * 2 > used_cells_ ? kTidyCells * 2 : used_cells_);
    }
    rows_.resize(std::max(rows_.size(), 2 * (used_cells_ + group.members.size())));
  }

  void fill_row(uint32_t y, const Forest::Subtree& subtree) {
    const Group& group = groups_[subtree.group];
    steps_ += uint64_t{group.slots.size()} *
              (settings_.kind == KernelKind::Ptk ? subtree.children.size() * layers(subtree) : 1);
    if (steps_ > limits::kKernelSteps)
      throw Error("the trees are too large: the kernel needs over {} steps", limits::kKernelSteps);
    Number* row = rows_.data() + used_cells_;
    if (settings_.kind == KernelKind::Sstk) {
      fill_subset_row(group, forest_.children(subtree), row);
    } else if (layers(subtree) == 1 && settings_.max_subseq != 1) {
      fill_partial_row<false>(group, forest_.children(subtree), row);
    } else {
      fill_partial_row<true>(group, forest_.children(subtree), row);
    }
    Number sum = 0.0;
    for (uint32_t i = 0; i < group.members.size(); ++i)
      sum += row[i] * members_[group.members.begin + i].count;
    memos_[y] = {stamp_, static_cast<uint32_t>(used_cells_), memos_[y].position, sum};
    used_cells_ += group.members.size();
  }

  // A leaf's memo never changes, so it names the shared row.
  const Number* row_of(const Forest::Member& child) const {
    return rows_.data() + (memos_[child.subtree].row);
  }

  void fill_subset_row(const Group& group, std::span<const Forest::Member> children, Number* row) const {
    const Slot* slot = slots_.data() + group.slots.begin;
    for (uint32_t i = 0; i < group.members.size(); ++i) {
      Number product = settings_.lambda;
      for (const Forest::Member& child : children) {
        if (slot->group == child.group) product *= Number(1.0) + row_of(child)[slot->position];
        ++slot;
      }
      row[i] = product;
    }
  }

  // How many subsequence lengths must be told apart.
  uint64_t layers(const Forest::Subtree& subtree) const {
    return settings_.max_subseq == 0 || settings_.max_subseq >= subtree.children.size()
               ? 1
               : settings_.max_subseq;
  }

  // The subsequences of one length, which extend those of `shorter`.
  struct Length {
    Number* column;
    const Number* shorter;
    Number start;  // 1 where a subsequence may begin.
    Number reach;
    Number decay;
  };

  void sweep(const Group& group, const Forest::Member& child, const Length length, Number* row) const {
    const Number lambda = settings_.lambda;
    const Number* child_row = row_of(child);
    const Slot* slots = slots_.data() + group.slots.begin;
    for (uint32_t i = 0, s = 0; i < group.members.size(); ++i) {
      Number before = 0.0;
      for (const uint32_t end = s + members_[group.members.begin + i].children; s < end; ++s) {
        const Number earlier = length.shorter[s];
        length.column[s] *= length.decay;
        if (slots[s].group == child.group) {
          const Number ending_here = child_row[slots[s].position] * (length.start + before * length.reach);
          length.column[s] += ending_here;
          row[i] += ending_here;
        }
        before = before * lambda + earlier;
      }
    }
  }

  // Sums over common child subsequences, one child of y at a time. A slot's column holds the decayed sum of
  // the subsequences that end at it; `before` holds that of all which end at earlier slots.
  template <bool kLimited>
  void fill_partial_row(const Group& group, std::span<const Forest::Member> children, Number* row) {
    const uint32_t lengths = kLimited ? settings_.max_subseq : 1;
    const Number lambda = settings_.lambda;
    const Member* members = members_.data() + group.members.begin;
    if (kLimited) columns_.resize(std::max<size_t>(columns_.size(), size_t{lengths} * group.slots.size()));
    std::fill_n(columns_.data(), size_t{lengths} * group.slots.size(), 0.0);
    std::fill_n(row, group.members.size(), 0.0);
    Number decay = 1.0;
    for (const Forest::Member& child : children) {
      if (groups_[child.group].members.empty()) {
        decay *= lambda;
        continue;
      }
      // Longest first: each length reads the next shorter one as it stood before this child.
      for (uint32_t length = lengths; length-- > 0;) {
        Number* column = columns_.data() + (size_t{length} * group.slots.size());
        const Number* shorter = kLimited && length > 0 ? column - group.slots.size() : column;
        const Number start = length == 0 ? 1.0 : 0.0;
        const Number reach = kLimited && length == 0 ? Number(0.0) : decay;
        sweep(group, child, {column, shorter, start, reach, decay * lambda}, row);
      }
      decay = 1.0;
    }
    for (uint32_t i = 0; i < group.members.size(); ++i) {
      row[i] = members[i].children == 0 ? leaf_score() : Number(settings_.mu) * (lambda * lambda + row[i]);
    }
  }

  const Forest& forest_;
  KernelSettings settings_;
  size_t known_subtrees_ = 0;
  std::vector<Number> powers_ = {1.0};
  std::vector<Number> weights_;  // By group: what one leaf, or in STK any subtree, scores against the query.
  std::vector<Group> groups_;
  std::vector<uint32_t> used_groups_;
  std::vector<Member> members_;
  std::vector<Slot> slots_;
  std::vector<Memo> memos_;
  std::vector<Number> rows_;
  std::vector<Number> columns_;
  size_t used_cells_ = 0;
  uint32_t stamp_ = 0;
  uint64_t steps_ = 0;
};

}  // namespace dejabug
