#include "boosting.h"

#include <fmt/format.h>
#include <xgboost/c_api.h>

#include <cmath>

#include "base/json.h"

namespace dejabug {
namespace {

constexpr int kTrees = 150;

void check(int status) {
  if (status != 0) throw Error("XGBoost: {}", XGBGetLastError());
}

// Fixing the direction of what is plainly monotone helps the model carry over to other projects.
int direction_of(size_t feature) {
  switch (feature) {
    case kKeepsBehaviour:
    case kCopiedShare:
    case kRepeatedShare:
    case kOutsideProduct:
    case kCommitFunctions:
      return -1;
    case kRemovedStatements:
    case kIsNew:
    case kDaysSinceChange:
    case kFileChanges:
    case kCommitStatements:
    case kCommitTouchesTests:
    case kStatements:
    case kBugMargin:
      return 0;
    default:
      return 1;
  }
}

std::vector<RiskModel::Node> nodes_of(const Json& tree) {
  std::vector<RiskModel::Node> nodes(tree.at("left_children").size());
  for (size_t i = nodes.size(); i-- > 0;) {
    const int left = tree["left_children"][i];
    const float condition = tree["split_conditions"][i];
    nodes[i] = {kFeatureCount, 0, 0, condition};
    if (left < 0) continue;
    if (tree["right_children"][i] != left + 1)
      throw Error("XGBoost wrote a tree whose children are not adjacent");
    const float share = tree["sum_hessian"][left].get<float>() / tree["sum_hessian"][i].get<float>();
    nodes[i] = {tree["split_indices"][i], condition, static_cast<uint32_t>(left),
                std::lerp(nodes[left + 1].value, nodes[left].value, share)};
  }
  return nodes;
}

}  // namespace

RiskModel boost(std::span<const Example> examples, Feature end) {
  std::vector<float> values;
  std::vector<float> labels;
  std::vector<float> weights;
  for (const Example& example : examples) {
    values.insert(values.end(), example.features.begin(), example.features.begin() + end);
    labels.push_back(example.label);
    weights.push_back(example.weight);
  }
  DMatrixHandle matrix = nullptr;
  check(XGDMatrixCreateFromMat(values.data(), labels.size(), end, NAN, &matrix));
  const std::unique_ptr<void, int (*)(void*)> matrix_owner(matrix, XGDMatrixFree);
  check(XGDMatrixSetFloatInfo(matrix, "label", labels.data(), labels.size()));
  check(XGDMatrixSetFloatInfo(matrix, "weight", weights.data(), weights.size()));
  BoosterHandle booster = nullptr;
  check(XGBoosterCreate(&matrix, 1, &booster));
  const std::unique_ptr<void, int (*)(void*)> booster_owner(booster, XGBoosterFree);

  constexpr double kBaseRate = 0.05;
  std::vector<int> directions(end);
  for (size_t feature = 0; feature < end; ++feature) directions[feature] = direction_of(feature);
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, std::string>>{
           {"objective", "binary:logistic"},
           {"tree_method", "hist"},
           {"max_depth", "3"},
           {"eta", "0.08"},
           {"min_child_weight", "50"},
           {"colsample_bytree", "0.6"},
           {"seed", "1"},
           {"nthread", "1"},
           {"base_score", fmt::format("{}", kBaseRate)},
           {"monotone_constraints", fmt::format("({})", fmt::join(directions, ","))}}) {
    check(XGBoosterSetParam(booster, name, value.c_str()));
  }
  for (int round = 0; round < kTrees; ++round) check(XGBoosterUpdateOneIter(booster, round, matrix));

  bst_ulong length = 0;
  const char* text = nullptr;
  check(XGBoosterSaveModelToBuffer(booster, R"({"format": "json"})", &length, &text));
  const Json saved = parse_json({text, length});
  RiskModel model{.bias = std::log(kBaseRate / (1 - kBaseRate))};
  for (const Json& tree : saved.at("/learner/gradient_booster/model/trees"_json_pointer))
    model.trees.push_back(nodes_of(tree));
  return model;
}

}  // namespace dejabug
