#include "boosting.h"

#include <fmt/format.h>
#include <xgboost/c_api.h>

#include <cmath>

#include "base/error.h"
#include "base/json.h"

namespace dejabug {
namespace {

void check(int status) {
  if (status != 0) throw Error("XGBoost: {}", XGBGetLastError());
}

std::vector<BoostedTrees::Node> nodes_of(const Json& tree) {
  std::vector<BoostedTrees::Node> nodes(tree.at("left_children").size());
  for (size_t i = nodes.size(); i-- > 0;) {
    const int left = tree["left_children"][i];
    const float condition = tree["split_conditions"][i];
    nodes[i] = {0, 0, 0, condition};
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

void TrainingSet::add(std::span<const float> features, double label, double weight, double start) {
  values.insert(values.end(), features.begin(), features.end());
  labels.push_back(static_cast<float>(label));
  weights.push_back(static_cast<float>(weight));
  starts.push_back(static_cast<float>(start));
}

BoostedTrees boost(const TrainingSet& set, const Boosting& settings) {
  DMatrixHandle matrix = nullptr;
  check(
      XGDMatrixCreateFromMat(set.values.data(), set.labels.size(), settings.directions.size(), NAN, &matrix));
  const std::unique_ptr<void, int (*)(void*)> matrix_owner(matrix, XGDMatrixFree);
  for (const auto& [name, column] :
       {std::pair("label", &set.labels), {"weight", &set.weights}, {"base_margin", &set.starts}})
    check(XGDMatrixSetFloatInfo(matrix, name, column->data(), column->size()));
  BoosterHandle booster = nullptr;
  check(XGBoosterCreate(&matrix, 1, &booster));
  const std::unique_ptr<void, int (*)(void*)> booster_owner(booster, XGBoosterFree);

  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, std::string>>{
           {"objective", "binary:logistic"},
           {"tree_method", "hist"},
           {"max_bin", std::to_string(settings.bins)},
           {"max_depth", std::to_string(settings.depth)},
           {"eta", std::to_string(settings.rate)},
           {"min_child_weight", std::to_string(settings.least_weight)},
           {"colsample_bytree", std::to_string(settings.feature_share)},
           {"seed", "1"},
           {"nthread", "1"},
           {"monotone_constraints", fmt::format("({})", fmt::join(settings.directions, ","))}}) {
    check(XGBoosterSetParam(booster, name, value.c_str()));
  }
  for (int round = 0; round < settings.trees; ++round) check(XGBoosterUpdateOneIter(booster, round, matrix));

  bst_ulong length = 0;
  const char* text = nullptr;
  check(XGBoosterSaveModelToBuffer(booster, R"({"format": "json"})", &length, &text));
  const Json saved = parse_json({text, length});
  BoostedTrees model;
  for (const Json& tree : saved.at("/learner/gradient_booster/model/trees"_json_pointer))
    model.trees.push_back(nodes_of(tree));
  return model;
}

}  // namespace dejabug
