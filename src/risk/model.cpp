#include "risk/model.h"

#include <algorithm>
#include <cmath>

#include "base/json.h"

namespace dejabug {

std::string_view risk_model_file();

namespace {

constexpr int kFormatVersion = 1;
constexpr size_t kMaxReasons = 3;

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
  RiskModel model{
      {.bias = file.at("bias")}, file.at("note_threshold"), file.at("commit_slope"), file.at("commit_bias")};
  for (const Json& tree : file.at("trees")) {
    std::vector<Node>& nodes = model.trees.emplace_back();
    for (const Json& node : tree) {
      nodes.push_back(node.is_array() ? Node{node.at(0), node.at(1), node.at(2), node.at(3)}
                                      : Node{0, 0, 0, node});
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
      text += node.below == 0
                  ? fmt::format("{:.4f}", node.value)
                  : fmt::format("[{},{},{},{:.4f}]", node.feature, node.threshold, node.below, node.value);
    }
    text += ']';
  }
  return text + "\n]}\n";
}

double RiskModel::probability(const Features& features) const {
  return logistic(log_odds(features));
}

double RiskModel::commit_probability(double summed_probabilities) const {
  return summed_probabilities > 0 ? logistic((commit_slope * std::log(summed_probabilities)) + commit_bias)
                                  : 0;
}

std::vector<std::string> RiskModel::reasons(const Features& features) const {
  std::vector<std::string> found;
  for (const uint32_t feature : strongest(features)) {
    if (found.size() == kMaxReasons) break;
    std::string reason = describe(static_cast<Feature>(feature), features);
    if (!reason.empty() && std::ranges::find(found, reason) == found.end())
      found.push_back(std::move(reason));
  }
  return found;
}

}  // namespace dejabug
