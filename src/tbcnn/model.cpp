#include "tbcnn/model.h"

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "tbcnn/tensor_file.h"

namespace dejabug {

std::string_view clone_model_file();

namespace {

constexpr int kFormatVersion = 1;
constexpr std::array<std::string_view, 3> kViewNames = {"spelled", "without_locals", "types"};
constexpr std::array<std::string_view, 3> kPairingNames = {"ordered", "symmetric", "cosine"};

template <class Enum>
Enum named(const std::array<std::string_view, 3>& names, std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) throw Error("it names '{}', which this version does not know", name);
  return static_cast<Enum>(found - names.begin());
}

Architecture architecture_from(const Json& json, Pass pass) {
  const auto size = [](const Json& value, size_t least, size_t most) {
    if (value.get<size_t>() < least || value.get<size_t>() > most)
      throw Error("its architecture has a size of {}", to_text(value));
    return value.get<size_t>();
  };
  constexpr size_t kWidest = 1024;
  const size_t classes = architecture_of(Preset::Paper, pass).classes;
  Architecture architecture{{},
                            size(json.at("embedding"), 1, kWidest),
                            size(json.at("layers"), 1, 8),
                            size(json.at("width"), 1, kWidest),
                            json.at("mean_pooling"),
                            size(json.at("projection"), 0, kWidest),
                            named<PairInput>(kPairingNames, json.at("pairing").get<std::string>()),
                            {},
                            size(json.at("classes"), classes, classes)};
  size(json.at("views").size(), 1, 3);
  size(json.at("hidden").size(), 0, 8);
  for (const Json& view : json["views"])
    architecture.views.push_back(named<Labels>(kViewNames, view.get<std::string>()));
  for (const Json& width : json["hidden"]) architecture.hidden.push_back(size(width, 1, kWidest));
  return architecture;
}

uint32_t likeliest(std::span<const float> probabilities) {
  return static_cast<uint32_t>(std::ranges::max_element(probabilities) - probabilities.begin());
}

}  // namespace

Json to_json(const Architecture& architecture) {
  Json views = Json::array();
  for (const Labels view : architecture.views) views.push_back(kViewNames[static_cast<size_t>(view)]);
  return {{"views", views},
          {"embedding", architecture.embedding},
          {"layers", architecture.layers},
          {"width", architecture.width},
          {"mean_pooling", architecture.mean_pooling},
          {"projection", architecture.projection},
          {"pairing", kPairingNames[static_cast<size_t>(architecture.pairing)]},
          {"hidden", architecture.hidden},
          {"classes", architecture.classes}};
}

std::shared_ptr<const Model> Model::load(const std::string& path) {
  if (path.empty()) return std::make_shared<Model>(parse(clone_model_file()));
  const std::string bytes = read_file(path);
  return in_context("cannot use the model " + path, [&] { return std::make_shared<Model>(parse(bytes)); });
}

Model Model::parse(std::string_view bytes) {
  try {
    const TensorFile file(bytes);
    const Json& description = file.description();
    if (description.at("kind") != "model") throw Error("it is a training checkpoint, not a model");
    if (description.at("format") != kFormatVersion) {
      throw Error("it has format {}, and this version reads format {}", to_text(description["format"]),
                  kFormatVersion);
    }
    Model model{.threshold = description.at("threshold"), .digest = hash_bytes(bytes)};
    for (const auto& [name, architecture] : description.at("passes").items()) {
      const auto pass = named<Pass>(kPassNames, name);
      Network& network = model.passes.emplace(pass, architecture_from(architecture, pass)).first->second;
      for (Parameter* parameter : network.parameters())
        file.read(name + "." + parameter->name, parameter->values);
    }
    if (model.passes.empty()) throw Error("it has no pass");
    return model;
  } catch (const Json::exception&) {
    throw Error("its header is damaged");
  }
}

std::string Model::serialize() {
  Json description = {{"kind", "model"}, {"format", kFormatVersion}, {"threshold", threshold}};
  std::vector<std::pair<std::string, const Matrix*>> tensors;
  for (auto& [which, network] : passes) {
    const std::string name(kPassNames[static_cast<size_t>(which)]);
    description["passes"][name] = to_json(network.architecture());
    for (const Parameter* parameter : network.parameters())
      tensors.emplace_back(name + "." + parameter->name, &parameter->values);
  }
  return write_tensors(description, tensors);
}

const Network& Model::pass(Pass which) const {
  if (!passes.contains(which)) throw Error("the model has no {}", kPassNames[static_cast<size_t>(which)]);
  return passes.at(which);
}

std::vector<double> Model::clone_probabilities(std::span<const NodeTree* const> trees,
                                               std::span<const Pair> pairs) const {
  const Network& network = pass(Pass::Detect);
  const Matrix classes = network.classify(network.encode(trees), pairs);
  std::vector<double> probabilities(pairs.size());
  for (size_t i = 0; i < pairs.size(); ++i) probabilities[i] = classes[i][1];
  return probabilities;
}

std::vector<Prediction> Model::predict(std::span<const NodeTree* const> trees,
                                       std::span<const Pair> pairs) const {
  std::vector<Prediction> predictions(pairs.size());
  for (const auto& [which, network] : passes) {
    const Matrix classes = network.classify(network.encode(trees), pairs);
    for (size_t i = 0; i < pairs.size(); ++i) {
      Prediction& prediction = predictions[i];
      if (which != Pass::Detect) prediction.type = likeliest(classes.row(i).first(kNoClone));
      if (which == Pass::Type) continue;
      prediction.probability = which == Pass::Detect ? classes[i][1] : 1 - classes[i][kNoClone];
      prediction.clone =
          which == Pass::Detect ? prediction.probability >= threshold : likeliest(classes.row(i)) != kNoClone;
    }
  }
  return predictions;
}

}  // namespace dejabug
