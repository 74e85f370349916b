#include "tbcnn/encoder.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace dejabug {
namespace {

constexpr size_t kNodesPerTask = 128;

template <class Visit>
void for_each_row(size_t rows, const Visit& visit) {
  tbb::parallel_for(size_t{0}, rows, kNodesPerTask, [&](size_t first) {
    for (size_t row = first; row < std::min(first + kNodesPerTask, rows); ++row) visit(row);
  });
}

// Calls `visit(row below, part of the input, weight)` for each term of a window's input.
template <class Visit>
void for_each_term(const Batch::Layer& layer, size_t row, const Visit& visit) {
  const auto [self, children] = layer.windows[row];
  visit(self, 0, 1.0F);
  for (uint32_t i = 0; i < children.size(); ++i) {
    const float right =
        children.size() == 1 ? 0.5F : static_cast<float>(i) / static_cast<float>(children.size() - 1);
    if (right < 1) visit(layer.children[children.begin + i], 1, 1 - right);
    if (right > 0) visit(layer.children[children.begin + i], 2, right);
  }
}

void scatter(const Batch::Layer& layer, size_t row, const float* input_gradient, Matrix& below) {
  const size_t width = below.columns();
  for_each_term(layer, row, [&](uint32_t source, size_t part, float weight) {
    add_scaled(below[source], input_gradient + (part * width), weight, width);
  });
}

bool reads_names(const Architecture& architecture) {
  return std::ranges::any_of(architecture.views, [](Labels view) { return view != Labels::TypesOnly; });
}

}  // namespace

Encoder::Encoder(const Architecture& architecture)
    : architecture_(architecture),
      types_("types", kTypeRows, architecture.embedding),
      names_("names", reads_names(architecture) ? kNameRows : 1, architecture.embedding),
      centre_("centre", 1, architecture.pooled_size()) {
  types_.rule = names_.rule = Parameter::Table;
  centre_.rule = Parameter::Average;
  for (size_t layer = 0; layer < architecture.layers; ++layer) {
    convolutions_.emplace_back(fmt::format("convolution{}", layer),
                               3 * (layer == 0 ? architecture.embedding : architecture.width),
                               architecture.width);
  }
  if (architecture.projection > 0)
    projection_.emplace("projection", architecture.pooled_size(), architecture.projection);
}

std::vector<Parameter*> Encoder::parameters() {
  std::vector<Parameter*> all = {&types_, &names_};
  for (Dense& layer : convolutions_) all.insert(all.end(), {&layer.weights, &layer.bias});
  if (projection_) all.insert(all.end(), {&centre_, &projection_->weights, &projection_->bias});
  return all;
}

Encoder::Trace Encoder::forward(std::span<const NodeTree* const> trees) const {
  Trace trace{Batch(trees, architecture_.views, architecture_.layers)};
  Matrix& embedded = trace.outputs.emplace_back(trace.batch.labels.size(), architecture_.embedding);
  for (size_t row = 0; row < embedded.rows(); ++row) {
    const auto [type, name] = trace.batch.labels[row];
    std::ranges::copy(types_.values.row(type), embedded[row]);
    if (name != 0) add_scaled(embedded[row], names_.values[name], 1, embedded.stride());
  }
  for (size_t depth = 0; depth < convolutions_.size(); ++depth) {
    const Batch::Layer& layer = trace.batch.layers[depth];
    const Matrix& below = trace.outputs.back();
    const size_t width = below.columns();
    Matrix& input = trace.inputs.emplace_back(layer.windows.size(), 3 * width);
    for_each_row(input.rows(), [&](size_t row) {
      for_each_term(layer, row, [&](uint32_t source, size_t part, float weight) {
        add_scaled(input[row] + (part * width), below[source], weight, width);
      });
    });
    Matrix& output = trace.outputs.emplace_back(convolutions_[depth].forward(input));
    for_each_row(output.rows(), [&](size_t row) { apply_tanh(output[row], output.stride()); });
  }
  pool(trace);
  for (size_t row = 0; architecture_.mean_pooling && row < trees.size(); ++row) {
    trace.pooled[row][trace.pooled.columns() - 1] =
        3 * std::log(static_cast<float>(trees[row]->size()) / 200);
  }
  for (size_t row = 0; projection_ && row < trace.pooled.rows(); ++row)
    add_scaled(trace.pooled[row], centre_.values[0], -1, centre_.values.stride());
  trace.vectors = projection_ ? projection_->forward(trace.pooled) : trace.pooled;
  return trace;
}

// Where an entry's maxima start in its tree's pooled row. Its means follow them.
size_t Encoder::pool_offset(size_t entry) const {
  return entry % architecture_.views.size() * architecture_.width * (architecture_.mean_pooling ? 2 : 1);
}

void Encoder::pool(Trace& trace) const {
  const Matrix& top = trace.outputs.back();
  const size_t views = architecture_.views.size();
  const size_t entries = trace.batch.entries.size();
  trace.pooled = Matrix(entries / views, architecture_.pooled_size());
  trace.winners.resize(entries * top.stride());
  tbb::parallel_for(size_t{0}, entries, [&](size_t entry) {
    std::vector<float> best(top.stride(), -2);
    float* pooled = trace.pooled[entry / views] + pool_offset(entry);
    for (const auto [row, share] : trace.batch.entries[entry]) {
      take_maxima(best.data(), &trace.winners[entry * top.stride()], top[row], row, top.stride());
      if (architecture_.mean_pooling) add_scaled(pooled + top.columns(), top[row], share, top.columns());
    }
    std::copy_n(best.begin(), top.columns(), pooled);
  });
}

Matrix Encoder::unpool(const Trace& trace, const Matrix& pooled_gradient) const {
  const Matrix& top = trace.outputs.back();
  Matrix gradient(top.rows(), top.columns());
  for (size_t entry = 0; entry < trace.batch.entries.size(); ++entry) {
    const float* pooled = pooled_gradient[entry / architecture_.views.size()] + pool_offset(entry);
    for (size_t feature = 0; feature < top.columns(); ++feature)
      gradient[trace.winners[(entry * top.stride()) + feature]][feature] += pooled[feature];
    for (const auto [row, share] : trace.batch.entries[entry])
      add_scaled(gradient[row], pooled + top.columns(), share, top.columns());
  }
  return gradient;
}

// Under max pooling alone, each feature's gradient reaches one node of each tree, so the last layer needs
// no matrix product.
Matrix Encoder::backward_through_winners(const Trace& trace, const Matrix& pooled_gradient) {
  const Matrix& top = trace.outputs.back();
  const Matrix& input = trace.inputs.back();
  Dense& convolution = convolutions_.back();
  const Matrix weights = convolution.weights.values.transposed();
  Matrix weights_gradient(weights.rows(), weights.columns());
  Matrix input_gradient(input.rows(), input.columns());
  std::vector<bool> has_won(input.rows());
  for (size_t feature = 0; feature < top.columns(); ++feature) {
    for (size_t entry = 0; entry < trace.batch.entries.size(); ++entry) {
      const uint32_t row = trace.winners[(entry * top.stride()) + feature];
      const float gradient =
          pooled_gradient[entry / architecture_.views.size()][pool_offset(entry) + feature] *
          (1 - (top[row][feature] * top[row][feature]));
      convolution.bias.gradient[0][feature] += gradient;
      add_scaled(weights_gradient[feature], input[row], gradient, input.stride());
      add_scaled(input_gradient[row], weights[feature], gradient, input.stride());
      has_won[row] = true;
    }
  }
  add_scaled(convolution.weights.gradient[0], weights_gradient.transposed()[0], 1,
             weights.columns() * top.stride());
  Matrix below(trace.outputs[convolutions_.size() - 1].rows(), input.columns() / 3);
  for (size_t row = 0; row < input.rows(); ++row) {
    if (has_won[row]) scatter(trace.batch.layers.back(), row, input_gradient[row], below);
  }
  return below;
}

// Leaves out the rows that no gradient reached.
Matrix Encoder::backward_through_layer(const Trace& trace, size_t layer, const Matrix& output_gradient) {
  const Matrix& output = trace.outputs[layer + 1];
  std::vector<uint32_t> active;
  for (uint32_t row = 0; row < output.rows(); ++row) {
    if (std::ranges::any_of(output_gradient.row(row), [](float value) { return value != 0; }))
      active.push_back(row);
  }
  Matrix input(active.size(), trace.inputs[layer].columns());
  Matrix gradient(active.size(), output.columns());
  for_each_row(active.size(), [&](size_t i) {
    std::ranges::copy(trace.inputs[layer].row(active[i]), input[i]);
    std::ranges::transform(output_gradient.row(active[i]), output.row(active[i]), gradient[i],
                           [](float g, float y) { return g * (1 - (y * y)); });
  });
  const Matrix input_gradient = convolutions_[layer].backward(input, gradient);
  Matrix below(trace.outputs[layer].rows(), trace.outputs[layer].columns());
  for (size_t i = 0; i < active.size(); ++i)
    scatter(trace.batch.layers[layer], active[i], input_gradient[i], below);
  return below;
}

void Encoder::backward(const Trace& trace, Matrix vectors_gradient) {
  const Matrix pooled_gradient =
      projection_ ? projection_->backward(trace.pooled, vectors_gradient) : std::move(vectors_gradient);
  for (size_t row = 0; projection_ && row < trace.pooled.rows(); ++row) {
    add_scaled(centre_.gradient[0], trace.pooled[row], 1 / static_cast<float>(trace.pooled.rows()),
               trace.pooled.stride());
  }
  size_t layer = convolutions_.size() - 1;
  Matrix gradient = architecture_.mean_pooling
                        ? backward_through_layer(trace, layer, unpool(trace, pooled_gradient))
                        : backward_through_winners(trace, pooled_gradient);
  while (layer-- > 0) gradient = backward_through_layer(trace, layer, gradient);
  for (size_t row = 0; row < gradient.rows(); ++row) {
    const auto [type, name] = trace.batch.labels[row];
    add_scaled(types_.gradient[type], gradient[row], 1, gradient.stride());
    types_.touched_rows.push_back(type);
    if (name == 0) continue;
    add_scaled(names_.gradient[name], gradient[row], 1, gradient.stride());
    names_.touched_rows.push_back(name);
  }
}

}  // namespace dejabug
