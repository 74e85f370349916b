#include "risk/model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/json.h"

namespace dejabug {

std::string_view risk_model_file();

namespace {

constexpr int kFormatVersion = 1;
constexpr size_t kMaxReasons = 3;

double logistic(double log_odds) {
  return 1 / (1 + std::exp(-log_odds));
}

// Calls `visit(node, child)` along the path that the features take, and returns the leaf's value.
template <class Visit>
float descend(const std::vector<RiskModel::Node>& tree, const Features& features, const Visit& visit) {
  const RiskModel::Node* node = tree.data();
  while (node->feature != kFeatureCount) {
    const RiskModel::Node* child =
        &tree[node->below + static_cast<uint32_t>(features[node->feature] >= node->threshold)];
    visit(*node, *child);
    node = child;
  }
  return node->value;
}

}  // namespace

const RiskModel& RiskModel::shipped() {
  static const RiskModel model = parse(risk_model_file());
  return model;
}

RiskModel RiskModel::parse(std::string_view text) {
  const Json file = Json::parse(text);
  if (file.at("format") != kFormatVersion || file.at("features") != Json(kFeatureNames)) {
    throw Error("the risk model was trained for other features; run train-risk again");
  }
  RiskModel model{.bias = file.at("bias"),
                  .note_threshold = file.at("note_threshold"),
                  .commit_slope = file.at("commit_slope"),
                  .commit_bias = file.at("commit_bias")};
  for (const Json& tree : file.at("trees")) {
    std::vector<Node>& nodes = model.trees.emplace_back();
    for (const Json& node : tree) {
      nodes.push_back(node.is_array() ? Node{node.at(0), node.at(1), node.at(2), node.at(3)}
                                      : Node{kFeatureCount, 0, 0, node});
    }
  }
  return model;
}

std::string RiskModel::serialize() const {
  std::string text = to_text({{"format", kFormatVersion},
                              {"features", kFeatureNames},
                              {"bias", bias},
                              {"note_threshold", note_threshold},
                              {"commit_slope", commit_slope},
                              {"commit_bias", commit_bias}});
  text.back() = ',';
  text += "\n\"trees\":[";
  for (const std::vector<Node>& tree : trees) {
    text += &tree == trees.data() ? "\n" : ",\n";
    for (const Node& node : tree) {
      text += &node == tree.data() ? '[' : ',';
      text += node.feature == kFeatureCount
                  ? fmt::format("{:.4f}", node.value)
                  : fmt::format("[{},{},{},{:.4f}]", node.feature, node.threshold, node.below, node.value);
    }
    text += ']';
  }
  return text + "\n]}\n";
}

double RiskModel::probability(const Features& features) const {
  double log_odds = bias;
  for (const std::vector<Node>& tree : trees)
    log_odds += descend(tree, features, [](const Node&, const Node&) {});
  return logistic(log_odds);
}

double RiskModel::commit_probability(double summed_probabilities) const {
  return summed_probabilities > 0 ? logistic((commit_slope * std::log(summed_probabilities)) + commit_bias)
                                  : 0;
}

std::vector<std::string> RiskModel::reasons(const Features& features) const {
  std::array<double, kFeatureCount> effects{};
  for (const std::vector<Node>& tree : trees) {
    descend(tree, features,
            [&](const Node& node, const Node& child) { effects[node.feature] += child.value - node.value; });
  }
  std::array<uint8_t, kFeatureCount> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](uint8_t feature) { return effects[feature]; });
  std::vector<std::string> found;
  for (const uint8_t feature : order) {
    if (effects[feature] <= 0 || found.size() == kMaxReasons) break;
    std::string reason = describe(static_cast<Feature>(feature), features);
    if (!reason.empty() && std::ranges::find(found, reason) == found.end())
      found.push_back(std::move(reason));
  }
  return found;
}

}  // namespace dejabug
