#include "kernel/kernel.h"

#include <rapidcheck.h>

#include <cmath>
#include <thread>

#include "base/text.h"
#include "sandbox.h"

namespace dejabug {
namespace {

// The kernels straight from their definitions, in exponential time.
struct Node {
  uint64_t label;
  std::vector<Node> children;
};

bool same_production(const Node& x, const Node& y) {
  return x.label == y.label && std::ranges::equal(x.children, y.children, {}, &Node::label, &Node::label);
}

double delta(const Node& x, const Node& y, const KernelSettings& s);

// Of the common subsequences that go on after children i and j.
double continuations(const Node& x, const Node& y, size_t i, size_t j, uint32_t length,
                     const KernelSettings& s) {
  double sum = 1;
  for (size_t next_i = i + 1; next_i < x.children.size() && length != s.max_subseq; ++next_i) {
    for (size_t next_j = j + 1; next_j < y.children.size(); ++next_j) {
      sum += std::pow(s.lambda, next_i - i + next_j - j - 2) *
             continuations(x, y, next_i, next_j, length + 1, s);
    }
  }
  return delta(x.children[i], y.children[j], s) * sum;
}

double delta(const Node& x, const Node& y, const KernelSettings& s) {
  if (s.kind == KernelKind::Ptk) {
    if (x.label != y.label) return 0;
    if (x.children.empty() || y.children.empty()) return s.mu * s.lambda * s.lambda * s.terminal_factor;
    double sum = s.lambda * s.lambda;
    for (size_t i = 0; i < x.children.size(); ++i) {
      for (size_t j = 0; j < y.children.size(); ++j) sum += continuations(x, y, i, j, 1, s);
    }
    return s.mu * sum;
  }
  if (!same_production(x, y)) return 0;
  double product = s.lambda;
  for (size_t i = 0; i < x.children.size(); ++i) {
    const bool leaves = x.children[i].children.empty() && y.children[i].children.empty();
    if (!leaves) product *= (s.kind == KernelKind::Sstk ? 1 : 0) + delta(x.children[i], y.children[i], s);
  }
  return product;
}

void flatten(const Node& node, std::vector<const Node*>& nodes) {
  nodes.push_back(&node);
  for (const Node& child : node.children) flatten(child, nodes);
}

std::vector<const Node*> nodes_of(const Node& root) {
  std::vector<const Node*> nodes;
  flatten(root, nodes);
  return nodes;
}

double naive_kernel(const Node& a, const Node& b, const KernelSettings& s) {
  double sum = 0;
  for (const Node* x : nodes_of(a)) {
    if (x->children.empty() && !s.include_leaves && s.kind != KernelKind::Ptk) continue;
    for (const Node* y : nodes_of(b)) sum += delta(*x, *y, s);
  }
  return sum;
}

int pick(int least, int most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

Node random_tree(int depth) {
  Node node{static_cast<uint64_t>(pick(0, 1)), {}};
  for (int count = depth == 0 ? 0 : pick(0, depth == 1 ? 7 : 2); count > 0; --count)
    node.children.push_back(random_tree(depth - 1));
  return node;
}

LabelledTree labelled(const Node& root) {
  LabelledTree tree;
  for (const Node* node : nodes_of(root))
    tree.push_back({node->label, static_cast<uint32_t>(node->children.size())});
  return tree;
}

constexpr std::array kKinds = {KernelKind::Stk, KernelKind::Sstk, KernelKind::Ptk};

TEST(Kernel, OneQueryAgainstManyEqualsTheDefinition) {
  EXPECT_TRUE(rc::check([] {
    const KernelSettings settings{kKinds[pick(0, 2)], pick(1, 10) / 10.0,
                                  pick(1, 10) / 10.0, pick(1, 4) / 2.0,
                                  pick(0, 1) == 1,    static_cast<uint32_t>(std::max(pick(-3, 3), 0))};
    Forest forest(settings);
    Kernel kernel(forest);
    std::vector<Node> trees;
    std::vector<TreeId> ids;
    while (trees.size() < 4) {
      ids.push_back(forest.add(labelled(trees.emplace_back(random_tree(pick(1, 3))))));
      const std::vector<KernelValue> values = kernel.compare(ids.back(), ids);
      for (size_t i = 0; i < ids.size(); ++i) {
        const double expected = naive_kernel(trees.back(), trees[i], settings);
        RC_ASSERT(std::abs(values[i].value - expected) <= 1e-9 * expected);
      }
    }
  }));
}

TEST(Kernel, SurvivesTreesWhoseValuesOverflow) {
  LabelledTree wide = {{0, 5000}};
  for (uint64_t i = 0; i < 5000; ++i) wide.insert(wide.end(), {{i + 2, 1}, {1, 0}});
  LabelledTree other = wide;
  other.back().label = 0;
  const KernelValue same = compare_trees(wide, wide, {});
  EXPECT_TRUE(std::isinf(same.value));
  EXPECT_NEAR(same.normalized, 1, 1e-6);
  EXPECT_NEAR(compare_trees(wide, other, {}).normalized, 1 / 1.4, 1e-6);
}

TEST(Kernel, SurvivesDeepTrees) {
  for (const KernelKind kind : kKinds) {
    LabelledTree chain(3000, {7, 1});
    chain.push_back({8, 0});
    LabelledTree shorter(chain.begin() + 1000, chain.end());
    const double forward = compare_trees(chain, shorter, {.kind = kind}).value;
    EXPECT_NEAR(forward, compare_trees(shorter, chain, {.kind = kind}).value, 1e-9 * forward);
    LabelledTree very_deep;
    for (uint64_t i = 0; i < 100'000; ++i) very_deep.push_back({i, i + 1 < 100'000 ? 1U : 0U});
    EXPECT_NEAR(compare_trees(very_deep, very_deep, {.kind = kind}).normalized, 1, 1e-9);
  }
}

TEST(Kernel, ThreadsShareAForest) {
  Forest forest({.kind = KernelKind::Ptk});
  const std::vector<TreeId> ids = {forest.add(parse_sexpr("(s (a (x) (y)) (b (x)))")),
                                   forest.add(parse_sexpr("(s (b (x)) (a (y)))"))};
  const double expected = Kernel(forest).compare(ids[0], ids)[1].value;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      Kernel kernel(forest);
      for (int round = 0; round < 1000; ++round) ASSERT_EQ(kernel.compare(ids[0], ids)[1].value, expected);
    });
  }
}

TEST_F(Sandbox, KernelGivesTheReferenceValues) {
  const std::string rows = read_text(DEJABUG_SOURCE "/tests/fixtures/kernels.jsonl");
  const std::string answers = run("dejabug kernel \"$SOURCE/tests/fixtures/kernels.jsonl\"");
  ASSERT_EQ(split_lines(answers).size(), split_lines(rows).size());
  for (size_t i = 0; i < split_lines(rows).size(); ++i) {
    for (const char* field : {"value", "normalized"}) {
      const double expected = parse_json(split_lines(rows)[i])[field];
      EXPECT_NEAR(parse_json(split_lines(answers)[i])[field].get<double>(), expected, 2e-5 * expected)
          << "row " << i + 1;
    }
  }
}

TEST_F(Sandbox, KernelNamesTheLineAtFault) {
  write("pairs", "\n{\"a\": \"(s (x)\", \"b\": \"(s)\", \"kernel\": \"stk\"}\n");
  EXPECT_THAT(failure("dejabug kernel pairs"), HasSubstr("pairs:2: a: the tree lacks 1 closing"));
  EXPECT_THAT(failure(R"x(echo '{"a": "(s)", "b": "(s)", "kernel": "rbf"}' | dejabug kernel -)x"),
              HasSubstr("use stk, sstk or ptk"));
}

}  // namespace
}  // namespace dejabug
