#include "training/pair_data.h"

#include <absl/container/flat_hash_map.h>

#include "base/text.h"
#include "clones/snippets.h"

namespace dejabug {

uint32_t class_named(std::string_view label) {
  const std::string name = upper_case(label);
  const auto* found = std::ranges::find(kClassNames, name == "VST3" ? "ST3" : name);
  if (found == kClassNames.end())
    throw Error("unknown label '{}'; use T1, T2, VST3, ST3, MT3, WT3/4 or FALSE", label);
  return static_cast<uint32_t>(found - kClassNames.begin());
}

PairData read_labelled_pairs(const std::string& path) {
  PairData data;
  const auto start = [&](size_t count) {
    data.trees.resize(2 * count);
    data.pairs.resize(count);
  };
  for_each_json_line(read_data(path), path, start, [&](size_t i, const Json& line) {
    const auto first = static_cast<uint32_t>(2 * i);
    data.trees[first] = node_tree(*snippet_in(line, "a"));
    data.trees[first + 1] = node_tree(*snippet_in(line, "b"));
    data.pairs[i] = {first, first + 1, class_named(line.at("label").get<std::string>())};
  });
  return data;
}

Minibatch::Minibatch(const PairData& data, std::span<const Pair> chosen, bool add_negatives) {
  absl::flat_hash_map<uint32_t, uint32_t> positions;
  const auto position = [&](uint32_t tree) {
    const auto [entry, is_new] = positions.try_emplace(tree, trees.size());
    if (is_new) trees.push_back(&data.trees[tree]);
    return entry->second;
  };
  const float weight = 1 / static_cast<float>(chosen.size());
  for (const Pair& pair : chosen) pairs.push_back({position(pair.a), position(pair.b), pair.label, weight});
  for (size_t i = 0; i < chosen.size() && add_negatives; ++i) {
    for (size_t j = 0; j < chosen.size(); ++j) {
      if (data.families[chosen[i].a] != data.families[chosen[j].b])
        pairs.push_back({pairs[i].a, pairs[j].b, 0, 8 * weight * weight});
    }
  }
}

}  // namespace dejabug
