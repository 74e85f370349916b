#include "changes/pairing.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>

#include "base/hash.h"
#include "changes/edit.h"

namespace dejabug {
namespace {

constexpr double kMinScore = 0.6;
constexpr double kSameNameBonus = 0.3;
// A name or statement that more functions share tells them apart too little to be worth trying.
constexpr size_t kMaxSharers = 32;

std::vector<uint32_t> sorted_keys(const Function& function) {
  std::vector<uint32_t> keys;
  for (const Statement& statement : function.statements) {
    if (statement.kind != Statement::End) keys.push_back(statement.key);
  }
  std::ranges::sort(keys);
  return keys;
}

double overlap(const std::vector<uint32_t>& a, const std::vector<uint32_t>& b) {
  std::vector<uint32_t> shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return 2.0 * static_cast<double>(shared.size()) / static_cast<double>(a.size() + b.size());
}

class Pairing {
 public:
  Pairing(const std::vector<FileFunction>& removed, const std::vector<FileFunction>& added)
      : removed_(removed), added_(added), taken_(removed.size()), origin_(added.size(), kNone) {}

  void pair_equal(const std::function<uint64_t(const FileFunction&)>& identity) {
    absl::flat_hash_map<uint64_t, std::vector<uint32_t>> waiting;
    for (auto old_index = static_cast<uint32_t>(removed_.size()); old_index-- > 0;) {
      if (!taken_[old_index]) waiting[identity(removed_[old_index])].push_back(old_index);
    }
    for (uint32_t index = 0; index < added_.size(); ++index) {
      const auto found = origin_[index] == kNone ? waiting.find(identity(added_[index])) : waiting.end();
      if (found == waiting.end() || found->second.empty()) continue;
      link(found->second.back(), index);
      found->second.pop_back();
    }
  }

  void pair_similar(const std::function<std::vector<uint64_t>(const FileFunction&)>& clues) {
    absl::flat_hash_map<uint64_t, std::vector<uint32_t>> holders;
    std::vector<std::vector<uint32_t>> old_keys(removed_.size());
    for (uint32_t old_index = 0; old_index < removed_.size(); ++old_index) {
      if (taken_[old_index]) continue;
      old_keys[old_index] = sorted_keys(*removed_[old_index].placed);
      for (const uint64_t clue : clues(removed_[old_index])) holders[clue].push_back(old_index);
    }
    std::vector<std::tuple<double, uint32_t, uint32_t>> options;
    for (uint32_t index = 0; index < added_.size() && !holders.empty(); ++index) {
      if (origin_[index] != kNone) continue;
      const std::vector<uint32_t> keys = sorted_keys(*added_[index].placed);
      for (const uint32_t old_index : sharers(holders, clues(added_[index]))) {
        const double score = overlap(old_keys[old_index], keys) + bonus(removed_[old_index], added_[index]);
        if (score >= kMinScore) options.emplace_back(-score, old_index, index);
      }
    }
    std::ranges::sort(options);
    for (const auto& [score, old_index, index] : options) {
      if (!taken_[old_index] && origin_[index] == kNone) link(old_index, index);
    }
  }

  std::vector<FunctionPair> pairs() const {
    std::vector<FunctionPair> pairs;
    pairs.reserve(added_.size());
    for (size_t index = 0; index < added_.size(); ++index) {
      pairs.emplace_back(origin_[index] == kNone ? nullptr : &removed_[origin_[index]], &added_[index]);
    }
    for (size_t old_index = 0; old_index < removed_.size(); ++old_index) {
      if (!taken_[old_index]) pairs.emplace_back(&removed_[old_index], nullptr);
    }
    return pairs;
  }

 private:
  static std::vector<uint32_t> sharers(const absl::flat_hash_map<uint64_t, std::vector<uint32_t>>& holders,
                                       const std::vector<uint64_t>& clues) {
    std::vector<uint32_t> found;
    for (const uint64_t clue : clues) {
      const auto list = holders.find(clue);
      if (list != holders.end() && list->second.size() <= kMaxSharers)
        found.insert(found.end(), list->second.begin(), list->second.end());
    }
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
  }

  static double bonus(const FileFunction& before, const FileFunction& after) {
    if (before.placed->short_name().starts_with('<')) return before.file == after.file ? kSameNameBonus : 0;
    if (before.file == after.file && before.placed->name == after.placed->name) return kMinScore;
    return before.placed->short_name() == after.placed->short_name()
               ? kSameNameBonus / (before.placed->name == after.placed->name ? 1 : 2)
               : 0;
  }

  void link(uint32_t old_index, uint32_t index) {
    taken_[old_index] = true;
    origin_[index] = old_index;
  }

  const std::vector<FileFunction>& removed_;
  const std::vector<FileFunction>& added_;
  std::vector<bool> taken_;
  std::vector<uint32_t> origin_;
};

uint64_t name_in_file(const FileFunction& function) {
  return hash_bytes(function.placed->name, function.file);
}

std::vector<uint64_t> name_and_statements(const FileFunction& function) {
  std::vector<uint64_t> clues = {name_in_file(function), hash_bytes(function.placed->name, kNone)};
  for (const Statement& statement : function.placed->statements) {
    if (statement.is_distinctive()) clues.push_back(statement.key);
  }
  return clues;
}

}  // namespace

std::vector<FunctionPair> pair_functions(const std::vector<FileFunction>& removed,
                                         const std::vector<FileFunction>& added) {
  Pairing pairing(removed, added);
  pairing.pair_equal([](const FileFunction& f) { return mix(name_in_file(f), f.placed->content); });
  pairing.pair_equal([](const FileFunction& f) { return mix(f.placed->content, f.file); });
  pairing.pair_equal([](const FileFunction& f) { return hash_bytes(f.placed->name, f.placed->content); });
  pairing.pair_equal([](const FileFunction& f) { return f.placed->content; });
  pairing.pair_similar(name_and_statements);
  // Overloads too many to have been compared.
  pairing.pair_equal(
      [](const FileFunction& f) { return mix(name_in_file(f), f.placed->statements.front().key); });
  return pairing.pairs();
}

}  // namespace dejabug
