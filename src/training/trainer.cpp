#include "training/trainer.h"

#include <chrono>
#include <filesystem>

#include "base/error.h"
#include "base/hash.h"
#include "base/measures.h"
#include "base/progress.h"
#include "training/ast2vec.h"
#include "training/checkpoint.h"

namespace dejabug {
namespace {

// Neighbouring pairs come from the same file, so keeping runs of them together gives hard negatives.
constexpr size_t kRunLength = 16;
// Of the pairs that are no clones, the share that a model trained without labels may call clones.
constexpr double kFalseRate = 0.0004;

struct Schedule {
  size_t epochs;
  size_t batch;
  float rate;
};

Schedule schedule_of(const TrainingOptions& options, Pass pass) {
  Schedule schedule = options.preset == Preset::Paper
                          ? Schedule{pass == Pass::Detect ? 100U : 200U, 5, 0.001F}
                          : Schedule{30, 64, 0.003F};
  if (options.epochs > 0) schedule.epochs = options.epochs;
  return schedule;
}

class PassTrainer {
 public:
  PassTrainer(const PairData& data, Pass pass, const TrainingOptions& options)
      : data_(data),
        pass_(pass),
        options_(options),
        schedule_(schedule_of(options, pass)),
        adds_negatives_(pass == Pass::Detect && !data.families.empty()) {
    for (size_t i = 0; i < data.pairs.size(); ++i) {
      Pair pair = data.pairs[i];
      if (pass == Pass::Detect) pair.label = pair.label == kNoClone ? 0 : 1;
      if (pair.label == kUntypedClone || (pass == Pass::Type && pair.label == kNoClone)) continue;
      const uint64_t unit = data.families.empty() ? i : data.families[pair.a];
      (fold(mix(options.seed, unit)) % 10 == 0 ? validation_ : training_).push_back(pair);
    }
    if (training_.empty() || validation_.empty())
      throw Error("{} pairs are too few to train {}", training_.size() + validation_.size(), name());
  }

  Network train() {
    Network initial(architecture_of(options_.preset, pass_));
    initial.randomize(options_.seed);
    pretrain_types(initial.types(), Minibatch(data_, training_, false).trees, options_.seed);
    Checkpoint state{std::move(initial), job()};
    for (Parameter* parameter : state.network.parameters()) parameter->start_training();
    const std::string path = checkpoint_path(options_, pass_);
    if (options_.resume && std::filesystem::exists(path)) state.load(path);
    while (state.epoch < schedule_.epochs && state.epoch < state.best_epoch + options_.patience) {
      run_epoch(state);
      if (!options_.checkpoints.empty()) state.save(path);
    }
    return std::move(state.best);
  }

  double threshold(const Network& network) const {
    if (!adds_negatives_) return 0.5;
    std::vector<float> negatives;
    validate(network, [&](const Pair& pair, std::span<const float> classes) {
      if (pair.label == 0) negatives.push_back(classes[1]);
    });
    std::ranges::sort(negatives, std::greater());
    return negatives.empty()
               ? 0.5
               : negatives[static_cast<size_t>(kFalseRate * static_cast<double>(negatives.size()))];
  }

 private:
  std::string_view name() const { return kPassNames[static_cast<size_t>(pass_)]; }

  uint64_t job() const {
    uint64_t hash = hash_bytes(to_text(to_json(architecture_of(options_.preset, pass_))), options_.seed);
    for (const Pair& pair : training_) {
      for (const uint32_t tree : {pair.a, pair.b}) {
        for (const NetNode& node : data_.trees[tree])
          hash = mix(hash, (uint64_t{node.children} << 32) | (node.type << 16) | node.name);
      }
      hash = mix(hash, pair.label);
    }
    return hash;
  }

  template <class Visit>
  void for_each_batch(std::span<const Pair> pairs, size_t size, const Visit& visit) const {
    for (size_t first = 0; first < pairs.size(); first += size) {
      visit(Minibatch(data_, pairs.subspan(first, std::min(size, pairs.size() - first)), adds_negatives_));
    }
  }

  // Returns the mean loss.
  template <class Visit>
  double validate(const Network& network, const Visit& visit) const {
    constexpr size_t kBatch = 64;
    double loss = 0;
    double batches = 0;
    for_each_batch(validation_, kBatch, [&](const Minibatch& batch) {
      const Matrix classes = network.classify(network.encode(batch.trees), batch.pairs);
      loss += cross_entropy(classes, batch.pairs);
      ++batches;
      for (size_t i = 0; i < batch.pairs.size(); ++i) visit(batch.pairs[i], classes.row(i));
    });
    return loss / batches;
  }

  std::vector<Pair> shuffled(size_t epoch) const {
    const size_t length = adds_negatives_ ? kRunLength : 1;
    std::vector<size_t> runs;
    for (size_t first = 0; first < training_.size(); first += length) runs.push_back(first);
    std::mt19937_64 random(mix(options_.seed, epoch));
    shuffle(runs, random);
    std::vector<Pair> order;
    for (const size_t first : runs)
      std::copy_n(&training_[first], std::min(length, training_.size() - first), std::back_inserter(order));
    return order;
  }

  void run_epoch(Checkpoint& state) const {
    const auto start = std::chrono::steady_clock::now();
    const size_t batches = (training_.size() + schedule_.batch - 1) / schedule_.batch;
    const std::string title = fmt::format("{} epoch {}", name(), ++state.epoch);
    // The paper keeps its rate; the other presets converge sooner if it falls.
    const double rate =
        schedule_.rate * (options_.preset == Preset::Paper ? 1 : std::pow(0.88, state.epoch - 1));
    double loss = 0;
    {
      Progress progress(title, batches, Progress::OnlyOnTerminal);
      for_each_batch(shuffled(state.epoch), schedule_.batch, [&](const Minibatch& batch) {
        loss += state.network.learn(batch.trees, batch.pairs);
        ++state.steps;
        const double correction = std::sqrt(1 - std::pow(AdamStep::kSquareDecay, state.steps)) /
                                  (1 - std::pow(AdamStep::kMeanDecay, state.steps));
        for (Parameter* parameter : state.network.parameters())
          parameter->update({static_cast<float>(rate * correction)});
        progress.advance();
      });
    }
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    double right = 0;
    double all = 0;
    const double validation_loss =
        validate(state.network, [&](const Pair& pair, std::span<const float> classes) {
          right += std::ranges::max_element(classes) - classes.begin() == pair.label ? pair.weight : 0;
          all += pair.weight;
        });
    if (!std::isfinite(validation_loss)) throw Error("training {} diverged; try another seed", name());
    notice(fmt::format("{}: loss {:.4f}; validation loss {:.4f}, accuracy {:.3f}; {:.0f} pairs a second",
                       title, loss / static_cast<double>(batches), validation_loss, ratio(right, all),
                       static_cast<double>(training_.size()) / elapsed.count()));
    if (validation_loss >= state.best_loss) return;
    state.best_loss = validation_loss;
    state.best_epoch = state.epoch;
    const std::vector<Parameter*> current = state.network.parameters();
    for (size_t i = 0; Parameter * kept : state.best.parameters()) kept->values = current[i++]->values;
  }

  const PairData& data_;
  Pass pass_;
  const TrainingOptions& options_;
  Schedule schedule_;
  bool adds_negatives_;
  std::vector<Pair> training_;
  std::vector<Pair> validation_;
};

}  // namespace

std::string checkpoint_path(const TrainingOptions& options, Pass pass) {
  return fmt::format("{}.{}.checkpoint", options.checkpoints, kPassNames[static_cast<size_t>(pass)]);
}

Model train(const PairData& data, const std::vector<Pass>& passes, const TrainingOptions& options) {
  Model model;
  for (const Pass pass : passes) {
    const bool has_negatives = std::ranges::find(data.pairs, kNoClone, &Pair::label) != data.pairs.end();
    if (pass != Pass::Type && !has_negatives && (data.families.empty() || pass == Pass::Single)) {
      throw Error("{} needs pairs labelled FALSE", kPassNames[static_cast<size_t>(pass)]);
    }
    PassTrainer trainer(data, pass, options);
    const Network& network = model.passes.emplace(pass, trainer.train()).first->second;
    if (pass == Pass::Detect) model.threshold = trainer.threshold(network);
  }
  return model;
}

}  // namespace dejabug
