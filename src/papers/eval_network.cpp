#include "papers/eval_network.h"

#include <chrono>
#include <set>

#include "base/hash.h"
#include "base/measures.h"
#include "base/progress.h"
#include "papers/result_table.h"

namespace dejabug {
namespace {

constexpr size_t kClasses = kClassNames.size();
constexpr size_t kLeakFreePairsPerType = 1100;

using ByClass = std::array<std::vector<Pair>, kClasses>;
using Counts = std::array<std::array<double, kClasses>, kClasses>;  // By true class, then by predicted.

struct Sides {
  std::vector<Pair> training;
  std::vector<Pair> test;
};

Sides paper_split(const Benchmark& benchmark, std::mt19937_64& random) {
  ByClass classes;
  for (const auto& [a, b, label] : benchmark.pairs)
    classes[class_named(label)].push_back({a, b, class_named(label)});
  const size_t each =
      std::ranges::min(std::span(classes).first(kNoClone), {}, &std::vector<Pair>::size).size();
  Sides sides;
  for (uint32_t label = 0; label < kClasses; ++label) {
    const std::vector<Pair> chosen =
        sample(classes[label], label == kNoClone ? kNoClone * each : each, random);
    for (size_t i = 0; i < chosen.size(); ++i)
      (10 * i < 3 * chosen.size() ? sides.training : sides.test).push_back(chosen[i]);
  }
  return sides;
}

std::vector<Pair> leak_free_side(const Benchmark& benchmark, uint64_t seed, uint32_t side,
                                 std::mt19937_64& random) {
  const auto belongs = [&](uint32_t entry) {
    return !benchmark.entries[entry].exemplar && fold(mix(seed, benchmark.entries[entry].group)) % 2 == side;
  };
  ByClass classes;
  std::set<std::pair<uint64_t, uint64_t>> seen;
  for (const auto& [a, b, label] : benchmark.pairs) {
    const uint64_t first = benchmark.entries[a].function->content;
    const uint64_t second = benchmark.entries[b].function->content;
    if (class_named(label) != kNoClone && belongs(a) && belongs(b) &&
        seen.insert(std::minmax(first, second)).second) {
      classes[class_named(label)].push_back({a, b, class_named(label)});
    }
  }
  std::vector<Pair> pairs;
  for (const std::vector<Pair>& of_class : classes)
    std::ranges::copy(sample(of_class, kLeakFreePairsPerType, random), std::back_inserter(pairs));
  // False pairs are made of the same functions as true ones, so that no function gives its label away.
  const size_t clones = pairs.size();
  for (size_t tries = 0; pairs.size() < 2 * clones && tries < 100 * clones; ++tries) {
    const uint32_t a = pairs[random() % clones].a;
    const uint32_t b = pairs[random() % clones].b;
    const int first = benchmark.entries[a].functionality;
    const int second = benchmark.entries[b].functionality;
    if (first != 0 && second != 0 && first != second) pairs.push_back({a, b, kNoClone});
  }
  return pairs;
}

Confusion confusion_of(const Counts& counts, size_t label, size_t true_classes) {
  Confusion confusion;
  for (size_t actual = 0; actual < true_classes; ++actual) {
    for (size_t predicted = 0; predicted < kClasses; ++predicted)
      confusion.add(predicted == label, actual == label, counts[actual][predicted]);
  }
  return confusion;
}

void add_classes(ResultTable& table, std::string_view name, const Counts& counts, size_t classes) {
  std::vector<double> means(3);
  for (size_t label = 0; label < classes; ++label) {
    const Confusion confusion = confusion_of(counts, label, classes);
    const std::vector<double> row = {confusion.recall(), confusion.precision(), confusion.f1()};
    table.add(fmt::format("{}, {}", name, kClassNames[label]), row);
    for (size_t i = 0; i < row.size(); ++i) means[i] += row[i] / static_cast<double>(classes);
  }
  table.add(fmt::format("{}, mean", name), means, 3);
}

}  // namespace

std::string evaluate_network(const Benchmark& benchmark, Split split, const TrainingOptions& options) {
  std::mt19937_64 random(options.seed);
  Sides sides = split == Split::Paper ? paper_split(benchmark, random)
                                      : Sides{leak_free_side(benchmark, options.seed, 0, random),
                                              leak_free_side(benchmark, options.seed, 1, random)};
  PairData data{.pairs = std::move(sides.training)};
  for (const Benchmark::Entry& entry : benchmark.entries) data.trees.push_back(node_tree(*entry.function));
  const Model two_passes = train(data, {Pass::Detect, Pass::Type}, options);
  const Model one_pass = train(data, {Pass::Single}, options);
  const Minibatch test(data, sides.test, false);
  const auto start = std::chrono::steady_clock::now();
  const std::vector<Prediction> by_two = two_passes.predict(test.trees, test.pairs);
  notice(fmt::format("both passes classified {:.0f} pairs a second",
                     static_cast<double>(test.pairs.size()) /
                         std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()));
  const std::vector<Prediction> by_one = one_pass.predict(test.trees, test.pairs);

  Counts types{};
  Counts chained{};
  Counts single{};
  Confusion detection;
  for (size_t i = 0; i < test.pairs.size(); ++i) {
    const uint32_t label = test.pairs[i].label;
    detection.add(by_two[i].clone, label != kNoClone);
    ++types[label][*by_two[i].type];
    ++chained[label][by_two[i].clone ? *by_two[i].type : kNoClone];
    ++single[label][by_one[i].clone ? *by_one[i].type : kNoClone];
  }
  const std::vector<std::string> columns = {"", "Recall", "Precision", "F1"};
  ResultTable table4(fmt::format("Table 4: each pass alone ({} pairs to train, {} to test)",
                                 data.pairs.size(), test.pairs.size()),
                     columns);
  table4.add("Pass 1, clones", {detection.recall(), detection.precision(), detection.f1()}, 3);
  add_classes(table4, "Pass 2", types, kNoClone);
  ResultTable table5("Table 5: two passes against one", columns);
  add_classes(table5, "Two passes", chained, kClasses);
  add_classes(table5, "One pass", single, kClasses);
  std::vector<std::string> names = {"True class"};
  names.insert(names.end(), kClassNames.begin(), kClassNames.end());
  ResultTable table7("Table 7: what two passes called each class", names);
  for (size_t label = 0; label < kClasses; ++label)
    table7.add(kClassNames[label], {chained[label].begin(), chained[label].end()}, 0);
  return table4.text() + table5.text() + table7.text();
}

}  // namespace dejabug
