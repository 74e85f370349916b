#include "training/mined_pairs.h"

#include <tbb/parallel_for.h>

#include <map>

#include "app/check.h"
#include "app/replay.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/progress.h"
#include "base/text.h"
#include "clones/measure.h"
#include "history/lineage.h"

namespace dejabug {
namespace {

constexpr uint32_t kLeastStatements = 6;
constexpr uint32_t kMostStatements = 100;

struct VersionPair {
  uint32_t path;
  uint32_t family;
  uint32_t older;
  uint32_t newer;
};

uint32_t class_of(CloneType type) {
  return class_named(name_of(type));
}

// Each version with its predecessor, or with one from long before, which shares less of its syntax.
std::vector<VersionPair> pick_versions(const Ancestry& ancestry, const std::vector<uint32_t>& commits,
                                       size_t count, std::mt19937_64& random) {
  const History& history = ancestry.history();
  const auto fits = [&](uint32_t version) {
    return version != kNone && history.versions()[version].statements >= kLeastStatements &&
           history.versions()[version].statements <= kMostStatements;
  };
  std::vector<const Change*> changes;
  for (const uint32_t commit : commits) {
    for (const Change& change : history.changes_of(commit)) {
      if (change.before != change.after && fits(change.before) && fits(change.after))
        changes.push_back(&change);
    }
  }
  std::vector<VersionPair> pairs;
  for (const Change* change : sample(changes, count, random)) {
    std::vector<const Change*> past = lineage(ancestry, change->before, change->old_path);
    std::erase_if(past, [&](const Change* old) { return !fits(old->after); });
    if (past.empty()) continue;
    pairs.push_back({change->path, past.back()->after,
                     random() % 4 == 0 ? change->before : past.back()->after, change->after});
  }
  std::ranges::stable_sort(pairs, {}, [&](const VersionPair& pair) { return history.string(pair.path); });
  return pairs;
}

void mine_repository(const std::string& folder, size_t count, std::mt19937_64& random, PairData& data) {
  Project project(folder);
  const std::unique_ptr<Index> index = project.open_sound_index();
  Ancestry ancestry(index->history());
  ancestry.move_to(index->tips());
  const std::vector<VersionPair> versions = pick_versions(ancestry, commits_in_order(*index), count, random);
  VersionReader reader(project.sources);
  struct Loaded {
    NodeTree older;
    NodeTree newer;
    CloneType type;
  };
  std::vector<Loaded> loaded(versions.size());
  tbb::parallel_for(size_t{0}, versions.size(), [&](size_t i) {
    const PlacedFunction older{reader.code(ancestry, versions[i].older)};
    const PlacedFunction newer{reader.code(ancestry, versions[i].newer)};
    if (!older || !newer) return;
    const Fingerprint print = Fingerprint::of(older);
    loaded[i] = {node_tree(*older), node_tree(*newer), Yardstick(print).measure(Fingerprint::of(newer)).type};
  });
  std::map<uint32_t, uint32_t> families;
  for (size_t i = 0; i < versions.size(); ++i) {
    if (loaded[i].older.empty()) continue;
    const auto first = static_cast<uint32_t>(data.trees.size());
    data.families.resize(first + 3, families.try_emplace(versions[i].family, first).first->second);
    data.trees.push_back(std::move(loaded[i].older));
    data.trees.push_back(std::move(loaded[i].newer));
    data.trees.push_back(rewritten(data.trees.back(), random));
    data.pairs.push_back({first, first + 1, class_of(loaded[i].type)});
    if (i % 8 == 0) data.pairs.push_back({first, first, class_of(CloneType::T1)});
    // A rewriting has no type by the exact measure, so only pass 1 learns from it.
    if (i % 2 == 0) data.pairs.push_back({first, first + 2, kUntypedClone});
  }
}

bool is_one_of(uint16_t type, std::string_view names) {
  return std::ranges::any_of(words_of(names), [&](std::string_view name) { return type_row(name) == type; });
}

}  // namespace

NodeTree rewritten(const NodeTree& tree, std::mt19937_64& random) {
  NodeTree result = tree;
  const uint64_t salt = random();
  std::vector<uint32_t> sizes(tree.size());
  for (size_t at = tree.size(); at-- > 0;) {
    NetNode& node = result[at];
    sizes[at] = 1;
    for (uint32_t child = 0; child < node.children; ++child) sizes[at] += sizes[at + sizes[at]];
    if (node.name != 0 && (mix(salt, node.name) >> 62) == 0)
      node.name = static_cast<uint16_t>(1 + (fold(mix(~salt, node.name)) % (kNameRows - 1)));
    if (is_one_of(node.type, "for_statement while_statement") && random() % 2 == 0) {
      node.type = type_row(node.type == type_row("for_statement") ? "while_statement" : "for_statement");
    }
    const size_t middle = node.children == 3 ? at + 1 + sizes[at + 1] : at;
    if (middle != at && is_one_of(result[middle].type, "== != * && || & |") && random() % 2 == 0) {
      const auto first = result.begin() + static_cast<ptrdiff_t>(at + 1);
      const auto last = result.begin() + static_cast<ptrdiff_t>(at + sizes[at]);
      const auto moved_left = std::rotate(first, first + sizes[at + 1] + 1, last);
      std::rotate(moved_left, last - 1, last);
    }
  }
  return result;
}

PairData mine_pairs(const std::vector<std::string>& repositories, size_t pairs_each, uint64_t seed) {
  PairData data;
  std::mt19937_64 random(seed);
  for (const std::string& repository : repositories) {
    const size_t before = data.pairs.size();
    mine_repository(repository, pairs_each, random, data);
    notice(fmt::format("{}: {}", repository, counted(data.pairs.size() - before, "pair")));
  }
  return data;
}

}  // namespace dejabug
