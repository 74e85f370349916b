// The function-level history, as flat tables that load with one copy each.
//
// A version is a function's content. A change links the version that a commit took to the one it left, and
// depends on that commit alone, so commits can be read in parallel and added in any order that puts parents
// first. Numbers depend on that order: to break a tie, use `comes_before`, never a number.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "changes/changeset.h"
#include "history/commit_shape.h"
#include "history/sketch.h"

namespace dejabug {

struct Commit {
  std::array<uint8_t, 32> id;
  int64_t time;
  uint32_t generation;  // Greater than that of every ancestor.
  uint32_t reverts;     // The commit that its message says it reverts, or kNone.
  Range parents;
  Range changes;      // Of functions outside tests. Of a merge, only what no parent has.
  Range net_changes;  // Against the first parent; the same as `changes` but for a merge.
  CommitShape shape;  // Of the net change.
};

struct Change {
  uint32_t commit;
  uint32_t path;
  uint32_t old_path;
  uint32_t before;  // Versions; either may be kNone.
  uint32_t after;
  Range steps;
  // Hashes of the statements that it removed and added; equal for the same edit anywhere. Both are 0 if it
  // kept the function's behaviour.
  uint32_t removed_hash;
  uint32_t added_hash;
  uint32_t parent;  // As in FunctionChange; kNone for a merge's net change, which has no steps.

  bool is_of_merged_work() const { return parent == kNone; }
  bool changes_behaviour() const { return removed_hash != 0 || added_hash != 0; }
};

// Where some statements of a change's new version came from.
struct Step {
  uint16_t removed_begin;
  uint16_t removed_size;
  uint16_t added_begin;
  uint16_t added_size;
  uint32_t moved_from;  // kNone for an edit; else the change in whose old version `removed` lies.
  uint16_t anchor;      // The old statement that stands for an edit which only adds.
  EditKind kind;
  uint8_t removes_code;  // More than the ends of blocks.
};

struct Version {
  uint64_t content;
  uint32_t name;  // Index of its short name among the strings.
  uint32_t statements;
  uint32_t origin;  // The version that it was first seen to be made from, which has a lower number; or kNone.
  uint32_t tokens;
  Sketch sketch;
};

// The hashes that Change keeps of a function's edits.
std::pair<uint32_t, uint32_t> edit_hashes(const FunctionChange& change);

class History {
 public:
  // The tables' sizes at some moment.
  using Mark = std::array<uint64_t, 7>;

  // Parents must have been added. A shallow clone's boundary has none. `net` counts only for a merge.
  uint32_t add(const CommitInfo& info, const Changeset& changeset, const Changeset& net,
               const CommitShape& shape);

  Mark mark() const;
  void write_since(const Mark& mark, ByteWriter& writer) const;
  void reserve(const Mark& mark);
  void read_more(ByteReader& reader);

  // Throws Damaged unless every number in what was read points into its table.
  void validate() const;
  // Makes `producers`, `consumers` and the `find_` calls cover all that was added or read.
  void link();

  std::span<const Commit> commits() const { return commits_; }
  std::span<const Change> changes() const { return changes_; }
  std::span<const Version> versions() const { return versions_; }
  std::span<const uint32_t> parents(uint32_t commit) const {
    return slice(parents_, commits_[commit].parents);
  }
  std::span<const Change> changes_of(uint32_t commit) const {
    return slice(changes_, commits_[commit].changes);
  }
  std::span<const Change> net_changes_of(uint32_t commit) const {
    return slice(changes_, commits_[commit].net_changes);
  }
  bool is_merge(uint32_t commit) const { return parents(commit).size() > 1; }
  std::span<const Step> steps(const Change& change) const { return slice(steps_, change.steps); }
  uint32_t number_of(const Change& change) const { return static_cast<uint32_t>(&change - changes_.data()); }
  std::string_view string(uint32_t index) const;
  std::string id(uint32_t commit) const;

  // kNone if it is not here.
  uint32_t find_commit(std::string_view id) const;
  uint32_t find_version(uint64_t content) const;
  // The strings are the paths of functions and of `.gitattributes` files, and names.
  uint32_t find_string(std::string_view text) const;

  // Commits without children.
  std::vector<std::string> heads() const;

  // The commits that a merge brings to its first parent; none for any other commit.
  std::vector<uint32_t> merged_by(uint32_t merge) const;

  // An order with ancestors first that is the same in every index.
  bool comes_before(uint32_t a, uint32_t b) const;

  // The changes that left, or took, a version, on any branch, and the net changes of merges that did.
  std::span<const uint32_t> producers(uint32_t version) const { return producers_.of(version); }
  std::span<const uint32_t> consumers(uint32_t version) const { return consumers_.of(version); }

 private:
  struct Lists {
    std::vector<uint32_t> starts;
    std::vector<uint32_t> items;

    void build(std::span<const Change> changes, size_t versions, uint32_t Change::* version);
    std::span<const uint32_t> of(uint32_t version) const {
      return slice(items, {starts[version], starts[version + 1]});
    }
  };

  template <class T>
  static std::span<const T> slice(const std::vector<T>& table, Range range) {
    return std::span(table).subspan(range.begin, range.size());
  }

  template <class Self, class Visit>
  static void for_each_table(Self& self, const Visit& visit);

  uint32_t intern(std::string_view text);
  uint32_t intern(const PlacedFunction& function, uint32_t origin);
  void index_commits(size_t from);
  void index_versions();
  void index_strings();

  std::vector<Commit> commits_;
  std::vector<uint32_t> parents_;
  std::vector<Change> changes_;
  std::vector<Step> steps_;
  std::vector<Version> versions_;
  std::vector<uint32_t> string_ends_;
  std::vector<char> string_bytes_;

  absl::flat_hash_map<uint64_t, uint32_t> commit_numbers_;
  absl::flat_hash_map<uint64_t, uint32_t> version_numbers_;
  absl::flat_hash_map<uint64_t, uint32_t> string_numbers_;
  size_t mapped_strings_ = 0;
  Lists producers_;
  Lists consumers_;
};

}  // namespace dejabug
