#include "clones/ranking.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>

namespace dejabug {
namespace {

// What a shared function's signature and calls would cost.
constexpr double kMergeCostTokens = 30;

constexpr size_t kComparedMembers = 6;

const Fingerprint& print_of(const Corpus& corpus, const Fragment& member) {
  return corpus.functions[member.function].print;
}

// Languages without generics over primitives force these copies.
bool differ_by_primitive(const Corpus& corpus, const CloneGroup& group) {
  absl::flat_hash_map<uint32_t, absl::flat_hash_set<uint16_t>> variants;
  for (const Fragment& member : group.members) {
    const Fingerprint::Facts& facts = print_of(corpus, member).facts;
    variants[facts.stem].insert(facts.primitives);
  }
  size_t overloads = 0;
  for (const auto& [stem, primitives] : variants) overloads += primitives.size() > 1 ? primitives.size() : 0;
  return group.type != CloneType::T1 && 2 * overloads > group.members.size();
}

// For each member but the first, how much of its text an earlier one has.
std::vector<double> shares_of_text(const Corpus& corpus, const CloneGroup& group) {
  std::vector<double> shares(group.members.size() - 1, group.is_block || group.type == CloneType::T1 ? 1 : 0);
  for (size_t i = 1; i < group.members.size(); ++i) {
    for (size_t j = i - std::min(i, kComparedMembers); j < i && shares[i - 1] < 1; ++j) {
      shares[i - 1] = std::max(
          shares[i - 1], shared_text(print_of(corpus, group.members[i]), print_of(corpus, group.members[j])));
    }
  }
  return shares;
}

void judge(const Corpus& corpus, CloneGroup& group) {
  const std::vector<double> shares = shares_of_text(corpus, group);
  double removable = 0;
  for (size_t i = 0; i < shares.size(); ++i) {
    removable += std::max((shares[i] * shares[i] * group.members[i + 1].tokens) - kMergeCostTokens, 1.0);
  }
  // Many small copies are more often a convention than an oversight.
  group.gain = removable * group.similarity / std::sqrt(std::sqrt(static_cast<double>(shares.size())));
  const auto in_tests = [&](const Fragment& member) {
    return corpus.files[corpus.functions[member.function].file].in_tests ||
           is_in_test_module(print_of(corpus, member).name);
  };
  group.is_of_tests = std::ranges::count_if(group.members, std::not_fn(in_tests)) < 2;

  const auto noise_of = [&](const Fragment& member) { return print_of(corpus, member).facts.noise; };
  const auto is_noise = [&](const Fragment& member) { return noise_of(member) != Noise::None; };
  if (2 * static_cast<size_t>(std::ranges::count_if(group.members, is_noise)) > group.members.size()) {
    group.noise = noise_of(*std::ranges::find_if(group.members, is_noise));
  } else if (differ_by_primitive(corpus, group)) {
    group.noise = Noise::PrimitiveOverload;
  } else if (std::ranges::max(shares) < kTrueCopyText / 2 && group.type > CloneType::Vst3) {
    group.noise = Noise::ShapeOnly;
  }
}

// Lines of each file that a reported group covers.
class Coverage {
 public:
  explicit Coverage(const Corpus& corpus) : corpus_(corpus), lines_(corpus.files.size()) {}

  bool mostly_covers(const Fragment& fragment) const {
    const std::vector<bool>& covered = lines_[corpus_.functions[fragment.function].file];
    uint32_t count = 0;
    for (uint32_t line = fragment.start_line; line <= fragment.end_line && line < covered.size(); ++line)
      count += covered[line] ? 1 : 0;
    return 2 * count > fragment.end_line - fragment.start_line + 1;
  }

  void add(const Fragment& fragment) {
    std::vector<bool>& covered = lines_[corpus_.functions[fragment.function].file];
    covered.resize(std::max<size_t>(covered.size(), fragment.end_line + 1));
    std::fill(covered.begin() + fragment.start_line, covered.begin() + fragment.end_line + 1, true);
  }

 private:
  const Corpus& corpus_;
  std::vector<std::vector<bool>> lines_;
};

}  // namespace

Clones rank_groups(const Corpus& corpus, std::vector<CloneGroup> groups, Noises noises) {
  // A function that is little more than its callback is a clone of it, but the two are one place.
  for (CloneGroup& group : groups) {
    std::vector<Fragment> places;
    for (const Fragment& member : group.members) {
      const bool is_inside_last = !places.empty() && member.function != places.back().function &&
                                  corpus.are_nested(places.back().function, member.function) &&
                                  member.start_line <= places.back().end_line &&
                                  member.end_line >= places.back().start_line;
      if (!is_inside_last) places.push_back(member);
    }
    group.members = std::move(places);
  }
  std::erase_if(groups, [](const CloneGroup& group) { return group.members.size() < 2; });
  tbb::parallel_for_each(groups, [&](CloneGroup& group) { judge(corpus, group); });
  std::ranges::stable_sort(groups, std::greater(), [](const CloneGroup& group) {
    return std::tuple(group.noise == Noise::None, !group.is_of_tests, group.gain);
  });
  Clones clones;
  Coverage coverage(corpus);
  for (CloneGroup& group : groups) {
    const auto is_repeat = [&](const Fragment& member) {
      return (group.is_block || print_of(corpus, member).facts.nested != 0) && coverage.mostly_covers(member);
    };
    if (std::ranges::all_of(group.members, is_repeat)) continue;
    for (const Fragment& member : group.members) coverage.add(member);
    if (group.noise != Noise::None && noises == Noises::Hide) {
      ++clones.hidden_groups;
    } else {
      clones.groups.push_back(std::move(group));
    }
  }
  return clones;
}

}  // namespace dejabug
