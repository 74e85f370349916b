#include "clones/semantic.h"

#include <absl/container/flat_hash_set.h>
#include <hnswlib/hnswlib.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tbcnn/pair_features.h"

namespace dejabug {
namespace {

constexpr float kScale = 127;
constexpr size_t kNeighbours = 8;

Matrix vectors_of(const Corpus& corpus, const std::vector<uint32_t>& functions) {
  Matrix vectors(functions.size(), corpus.functions[functions.front()].print.embedding.size());
  for (size_t i = 0; i < functions.size(); ++i)
    std::ranges::copy(corpus.functions[functions[i]].print.embedding, vectors[i]);
  return unit_rows(vectors);
}

// Points enter in order, on one thread, so that the graph is always the same.
std::vector<Pair> neighbour_pairs(const Matrix& vectors) {
  hnswlib::InnerProductSpace space(vectors.stride());
  hnswlib::HierarchicalNSW<float> graph(&space, vectors.rows(), 12, 60);
  for (size_t row = 0; row < vectors.rows(); ++row) graph.addPoint(vectors[row], row);
  graph.setEf(4 * kNeighbours);
  std::vector<Pair> pairs(vectors.rows() * kNeighbours);
  tbb::parallel_for(size_t{0}, vectors.rows(), [&](size_t row) {
    for (auto found = graph.searchKnn(vectors[row], kNeighbours); !found.empty(); found.pop()) {
      const size_t other = found.top().second;
      pairs[(row * kNeighbours) + found.size() - 1] = {static_cast<uint32_t>(std::min(row, other)),
                                                       static_cast<uint32_t>(std::max(row, other))};
    }
  });
  std::erase_if(pairs, [](const Pair& pair) { return pair.a == pair.b; });
  return pairs;
}

}  // namespace

Embedder embedder_of(const Model& model) {
  const Network& network = model.pass(Pass::Detect);
  if (network.architecture().pairing != PairInput::Cosine)
    throw Error("--semantic needs a model trained with --preset semantic");
  return {model.digest, [&network](std::span<const FunctionPointer> functions) {
            std::vector<NodeTree> trees;
            std::vector<const NodeTree*> pointers;
            trees.reserve(functions.size());
            for (const FunctionPointer& function : functions)
              pointers.push_back(&trees.emplace_back(node_tree(*function)));
            const Matrix units = unit_rows(network.encode(pointers));
            std::vector<Embedding> embeddings(functions.size());
            for (size_t i = 0; i < embeddings.size(); ++i) {
              for (const float value : units.row(i))
                embeddings[i].push_back(static_cast<int8_t>(std::lround(value * kScale)));
            }
            return embeddings;
          }};
}

double cosine(const Embedding& a, const Embedding& b) {
  const auto dot = [](const Embedding& x, const Embedding& y) {
    return static_cast<double>(std::inner_product(x.begin(), x.end(), y.begin(), 0));
  };
  return dot(a, b) / std::max(std::sqrt(dot(a, a) * dot(b, b)), 1.0);
}

Clones semantic_clones(const Corpus& corpus, const Model& model, Noises noises) {
  std::vector<uint32_t> functions;
  absl::flat_hash_set<uint64_t> shapes;
  for (uint32_t function = 0; function < corpus.functions.size(); ++function) {
    const Fingerprint::Facts& facts = corpus.functions[function].print.facts;
    if ((facts.noise == Noise::None || noises == Noises::Show) && shapes.insert(facts.shape).second)
      functions.push_back(function);
  }
  if (functions.empty()) return {};
  const Matrix vectors = vectors_of(corpus, functions);
  const std::vector<Pair> pairs = neighbour_pairs(vectors);
  const Matrix classes = model.pass(Pass::Detect).classify(vectors, pairs);
  std::vector<CloneGroup> groups(pairs.size());
  tbb::parallel_for(size_t{0}, pairs.size(), [&](size_t i) {
    const uint32_t a = functions[pairs[i].a];
    const uint32_t b = functions[pairs[i].b];
    if (classes[i][1] < model.threshold || corpus.are_nested(a, b)) return;
    const Likeness likeness = Yardstick(corpus.functions[a].print).measure(corpus.functions[b].print);
    if (likeness.type != CloneType::Weak) return;
    const bool in_tests =
        corpus.files[corpus.functions[a].file].in_tests || corpus.files[corpus.functions[b].file].in_tests;
    groups[i] = {.type = likeness.type,
                 .similarity = likeness.similarity,
                 .gain = classes[i][1] - (in_tests ? 1.0 : 0.0),
                 .members = {Fragment::whole(corpus, a), Fragment::whole(corpus, b)}};
  });
  std::erase_if(groups, [](const CloneGroup& group) { return group.members.empty(); });
  std::ranges::stable_sort(groups, std::greater(), &CloneGroup::gain);
  Clones clones;
  std::vector<bool> reported(corpus.functions.size());
  for (CloneGroup& group : groups) {
    if (reported[group.members[0].function] || reported[group.members[1].function]) continue;
    reported[group.members[0].function] = reported[group.members[1].function] = true;
    clones.groups.push_back(std::move(group));
  }
  return clones;
}

}  // namespace dejabug
