#include <rapidcheck.h>

#include <cmath>

#include "base/text.h"
#include "sandbox.h"
#include "syntax/extract.h"
#include "training/mined_pairs.h"

namespace dejabug {
namespace {

NodeTree tree_of(std::string_view code) {
  return node_tree(*extract_snippet(*language_named("java"), code));
}

Architecture small(PairInput pairing) {
  Architecture architecture{
      .embedding = 5, .layers = 3, .width = 7, .pairing = pairing, .hidden = {6}, .classes = 3};
  if (pairing != PairInput::Ordered) {
    architecture.views = {Labels::TypesOnly, Labels::Spelled};
    architecture.mean_pooling = true;
  }
  if (pairing == PairInput::Cosine) {
    architecture.projection = 4;
    architecture.hidden.clear();
  }
  return architecture;
}

// One node's vector after `depth` layers, straight from the paper's equations 1 and 2.
std::vector<double> naive_vector(const NodeTree& tree, size_t node, size_t depth,
                                 const std::vector<Parameter*>& parameters) {
  if (depth == 0)
    return {parameters[0]->values.row(tree[node].type).begin(),
            parameters[0]->values.row(tree[node].type).end()};
  const Matrix& weights = parameters[2 * depth]->values;
  const std::span<const float> bias = parameters[(2 * depth) + 1]->values.row(0);
  std::vector<double> sum(bias.begin(), bias.end());
  const auto add = [&](size_t source, size_t part, double factor) {
    const std::vector<double> x = naive_vector(tree, source, depth - 1, parameters);
    for (size_t i = 0; i < x.size() * sum.size(); ++i)
      sum[i % sum.size()] +=
          factor * x[i / sum.size()] * weights[(part * x.size()) + (i / sum.size())][i % sum.size()];
  };
  add(node, 0, 1);
  size_t child = node + 1;
  for (uint32_t i = 0; i < tree[node].children; ++i) {
    const double right = tree[node].children == 1 ? 0.5 : i / (tree[node].children - 1.0);
    add(child, 1, 1 - right);
    add(child, 2, right);
    for (size_t open = 1; open > 0; ++child) open = open - 1 + tree[child].children;
  }
  for (double& value : sum) value = std::tanh(value);
  return sum;
}

TEST(Network, ProductsEqualTheNaiveOnes) {
  EXPECT_TRUE(rc::check([] {
    const auto size = [](size_t most) { return *rc::gen::resize(100, rc::gen::inRange<size_t>(1, most)); };
    std::mt19937_64 random(size(1000));
    Parameter a("a", size(60), size(150));
    Parameter b("b", a.values.columns(), size(40));
    a.randomize(random, 1);
    b.randomize(random, 1);
    Matrix plain(a.values.rows(), b.values.columns());
    Matrix turned = plain;
    add_product(a.values, b.values, plain);
    add_transposed_product(a.values.transposed(), b.values, turned);
    const size_t row = size(plain.rows() + 1) - 1;
    for (size_t column = 0; column < plain.columns(); ++column) {
      double expected = 0;
      for (size_t k = 0; k < b.values.rows(); ++k) expected += a.values[row][k] * b.values[k][column];
      RC_ASSERT(std::abs(plain[row][column] - expected) < 1e-4 && turned[row][column] == plain[row][column]);
    }
  }));
}

TEST(Network, SharingSubtreesEqualsConvolvingEachNode) {
  Network network(small(PairInput::Ordered));
  network.randomize(3);
  const std::array trees = {tree_of(kBuggy), tree_of(kFixed)};
  const Matrix vectors = network.encode(std::array{&trees[0], &trees[1]});
  for (size_t row = 0; row < trees.size(); ++row) {
    std::vector<double> maxima(vectors.columns(), -1);
    for (size_t node = 0; node < trees[row].size(); ++node) {
      std::ranges::transform(naive_vector(trees[row], node, 3, network.parameters()), maxima, maxima.begin(),
                             std::ranges::max);
    }
    EXPECT_THAT(maxima,
                testing::Pointwise(testing::DoubleNear(1e-4),
                                   std::vector<double>(vectors.row(row).begin(), vectors.row(row).end())));
  }
}

TEST(Network, GradientsMatchFiniteDifferences) {
  const std::array trees = {tree_of("int f(int a) { return a + 1; }"),
                            tree_of("void g() { while (more) step(2, 3); }"),
                            tree_of("Foo h() { throw new Bad(); }")};
  const std::array pointers = {&trees[0], &trees[1], &trees[2]};
  const std::array pairs = {Pair{0, 1, 2}, Pair{2, 0, 1, 0.5}};
  for (const PairInput pairing : {PairInput::Ordered, PairInput::Symmetric, PairInput::Cosine}) {
    Network network(small(pairing));
    network.randomize(5);
    for (Parameter* parameter : network.parameters()) parameter->start_training();
    network.learn(pointers, pairs);
    for (Parameter* parameter : network.parameters()) {
      const std::span<float> gradient(parameter->gradient[0],
                                      parameter->gradient.rows() * parameter->gradient.stride());
      const auto steepest =
          std::ranges::max_element(gradient, {}, [](float value) { return std::abs(value); });
      if (parameter->rule == Parameter::Average ||
          (parameter->name == "names" && pairing == PairInput::Ordered))
        continue;
      const auto loss_at = [&](float step) {
        float& value = parameter->values[0][steepest - gradient.begin()];
        const float original = std::exchange(value, value + step);
        const double loss = cross_entropy(network.classify(network.encode(pointers), pairs), pairs);
        value = original;
        return loss;
      };
      EXPECT_NE(*steepest, 0) << parameter->name;
      // A short step drowns in rounding, and a long one may change which node wins the pooling.
      const auto error_at = [&](float step) {
        return std::abs(((loss_at(step) - loss_at(-step)) / (2 * step)) - *steepest);
      };
      EXPECT_LT(std::min(error_at(3e-4F), error_at(3e-3F)), 2e-3 + (0.02 * std::abs(*steepest)))
          << parameter->name;
    }
  }
}

TEST(Network, ARewritingKeepsTheTreeWellFormed) {
  std::mt19937_64 random(1);
  const NodeTree tree = tree_of("int f(int a) { for (;;) if (g(a * (b + 1)) == h(2) && a != 3) return a; }");
  for (int round = 0; round < 50; ++round) {
    size_t open = 1;
    for (const NetNode& node : rewritten(tree, random)) {
      ASSERT_GT(open, 0U);
      open = open - 1 + node.children;
    }
    EXPECT_EQ(open, 0U);
  }
}

class Training : public Repo {
 protected:
  Training() {
    std::string pairs;
    std::string functions;
    std::string judged = "id1,id2,label\n";
    const Strings labels = {"T1", "T2", "ST3", "MT3", "WT3/4"};
    const auto code = [](int kind, int i) {
      return kind == 0 ? replaced(kBuggy, "size;", fmt::format("size + {};", i))
                       : fmt::format("void f() {{\nwhile (a)\n{{\nb({});\n}}\nc();\n}}", i);
    };
    for (int i = 0; i < 200; ++i) {
      const bool same = i % 4 < 2;
      pairs += to_text({{"language", "java"},
                        {"a", code(i % 2, i)},
                        {"b", code((i + (same ? 0 : 1)) % 2, i + 1)},
                        {"label", same ? "T2" : "FALSE"}}) +
               "\n";
      functions += to_text({{"id", i},
                            {"code", code(i % 2, i)},
                            {"functionality", 1 + (i % 2)},
                            {"true_positive", true},
                            {"false_positive_of", {2 - (i % 2)}}}) +
                   "\n";
      judged += fmt::format("{0},{1},{2}\n{0},{3},FALSE\n", i, (i + 2) % 200, labels[i % 5], (i + 1) % 200);
    }
    write("../pairs.jsonl", pairs);
    write("../functions.jsonl", functions);
    write("../judged.csv", judged);
  }
};

TEST_F(Training, LearnsRepeatablyAndResumesExactly) {
  run("cd ..; dejabug train --pairs pairs.jsonl --epochs 8 --patience 9 -o whole; dejabug -j 1 train --pairs "
      "pairs.jsonl --epochs 3 -o parts;"
      "dejabug train --pairs pairs.jsonl --epochs 8 --patience 9 -o parts --resume; cmp whole parts");
  EXPECT_EQ(run("cd ..; head -4 pairs.jsonl | dejabug compare --pairs - --classifier tbcnn --model whole | "
                "cut -d, -f1,2"),
            "{\"clone\":true,\"type\":\"T2\"\n{\"clone\":true,\"type\":\"T2\"\n{\"clone\":false,\"type\":"
            "\"T2\"\n{\"clone\":false,\"type\":\"T2\"\n");
  EXPECT_THAT(failure("cd ..; dejabug train --pairs pairs.jsonl --seed 2 -o parts --resume"),
              HasSubstr("other data or options"));
}

TEST_F(Training, ADamagedOrMismatchedModelIsAClearError) {
  run("dejabug train --pairs ../pairs.jsonl --preset paper --passes 1 --epochs 1 -o ../model");
  const std::string model = read("../model");
  write("A.java", java("A", kBuggy));
  const auto problem = [&](const std::string& bytes) {
    write("../bad", bytes);
    return failure("dejabug clones --semantic --model ../bad");
  };
  EXPECT_THAT(problem(model), HasSubstr("needs a model trained with --preset semantic"));
  EXPECT_THAT(problem(model.substr(0, 100)), HasSubstr("cut short"));
  EXPECT_THAT(problem(model.substr(0, model.size() - 4)), HasSubstr("checksum"));
  EXPECT_THAT(problem(replaced(model, "[4096,30]", "[4096,31]")), HasSubstr("no tensor pass1.types"));
  EXPECT_THAT(problem(read("../model.pass1.checkpoint")), HasSubstr("a training checkpoint"));
}

TEST_F(Training, LearnsFromARepositoryWithoutLabels) {
  for (int version = 0; version < 3; ++version) {
    std::string members;
    for (int i = 0; i < 60; ++i)
      members += replaced(replaced(kBuggy, "page(", fmt::format("page{}(", i)), "size;",
                          fmt::format("size + {};", version));
    commit("A.java", java("A", members), "Change");
  }
  const Outcome outcome = attempt(
      "dejabug train . --epochs 1 -o ../model && dejabug similar A.java:2 --semantic --model ../model");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("pass2 epoch 1: loss"));
  EXPECT_THAT(outcome.out, HasSubstr("A.page"));
}

TEST_F(Training, EvalRunsThePapersExperiments) {
  EXPECT_THAT(
      run("cd ..; gzip functions.jsonl; dejabug eval clones functions.jsonl.gz judged.csv --queries 5"),
      HasSubstr("| 1 | 1.00 | 1.00 | 1.00 | 1.00 | 1.00 | 1.00 | 1.00 | 1.00 |"));
  for (const std::string split : {"paper", "leak-free"}) {
    EXPECT_THAT(
        run("cd ..; dejabug eval network functions.jsonl.gz judged.csv --epochs 12 --patience 12 --split " +
            split),
        HasSubstr("| Pass 1, clones | 1.000 | 1.000 | 1.000 |"));
  }
  const std::string longer = replaced(kBuggy, "        return", "        check(from);\n        return");
  const std::string both = longer + replaced(longer, "page(", "slice(");
  const std::string inducing = commit("A.java", java("A", both), "Start");
  write("A.java", java("A", replaced(both, "from + size", "size")));
  const std::string fix(
      trim(run("GIT_COMMITTER_DATE=2024-05-01T00:00:00Z git commit -qam 'Fix crash'; git rev-parse HEAD")));
  EXPECT_THAT(run("dejabug eval same-edit ."), HasSubstr("| work (1) | 1.00 |"));
  write("../labels.csv",
        fmt::format("PROJECT_ID,FAULT_FIXING_COMMIT_HASH,FAULT_INDUCING_COMMIT_HASH\nwork,{},{}\n", fix,
                    inducing));
  const std::string own = run("dejabug eval defects .");
  EXPECT_THAT(own, HasSubstr("| work (2) | 0.00 |")) << "both fixes are nearest to the code that they fixed";
  EXPECT_EQ(run("dejabug eval defects . --labels ../labels.csv"), own);
}

TEST_F(Sandbox, TheShippedModelFindsTheSameJobInOtherWords) {
  write("a.py", R"(def read_config(path):
    result = {}
    for line in open(path).readlines():
        if line.strip() and not line.startswith('#'):
            result[line.split('=')[0].strip()] = line.split('=')[1].strip()
    return result
)");
  write("b.py", R"(def load(name):
    found = {}
    rows = open(name).readlines()
    for row in rows:
        if not row.startswith('#') and row.strip():
            key = row.split('=')[0].strip()
            found[key] = row.split('=')[1].strip()
    return found
)");
  write("C.java", java("C", kBuggy));
  const Json verdict = run_json("dejabug compare a.py b.py --format json");
  EXPECT_EQ(verdict["type"], "WT3/4");
  EXPECT_EQ(verdict["clone"], true);
  EXPECT_EQ(run("dejabug clones --semantic --format bigcloneeval"), "work,a.py,1,6,work,b.py,1,8\n");
  EXPECT_EQ(run_json("dejabug similar a.py --semantic --format json")["functions"][0]["path"], "b.py");
}

}  // namespace
}  // namespace dejabug
