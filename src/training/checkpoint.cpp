#include "training/checkpoint.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "tbcnn/tensor_file.h"

namespace dejabug {
namespace {

std::vector<std::pair<std::string, Matrix*>> tensors_of(Checkpoint& checkpoint) {
  std::vector<std::pair<std::string, Matrix*>> tensors;
  for (Parameter* parameter : checkpoint.network.parameters()) {
    tensors.insert(tensors.end(), {{parameter->name, &parameter->values},
                                   {parameter->name + ".means", &parameter->means},
                                   {parameter->name + ".squares", &parameter->squares}});
  }
  for (Parameter* parameter : checkpoint.best.parameters())
    tensors.emplace_back(parameter->name + ".best", &parameter->values);
  return tensors;
}

}  // namespace

void Checkpoint::save(const std::string& path) {
  const auto tensors = tensors_of(*this);
  const Json description = {{"kind", "checkpoint"},     {"job", job},     {"best_loss", best_loss},
                            {"best_epoch", best_epoch}, {"epoch", epoch}, {"steps", steps}};
  replace_file(path, write_tensors(description, {tensors.begin(), tensors.end()}));
}

void Checkpoint::load(const std::string& path) {
  const std::string bytes = read_file(path);
  in_context("cannot resume from " + path, [&] {
    const TensorFile file(bytes);
    const Json& description = file.description();
    if (description.value("job", uint64_t{0}) != job)
      throw Error("it was made with other data or options; delete it to start again");
    best_loss = description.at("best_loss");
    best_epoch = description.at("best_epoch");
    epoch = description.at("epoch");
    steps = description.at("steps");
    for (const auto& [name, matrix] : tensors_of(*this)) file.read(name, *matrix);
  });
}

}  // namespace dejabug
