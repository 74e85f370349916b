#include "report/comparison.h"

#include "clones/measure.h"
#include "kernel/kernel.h"
#include "report/review_json.h"

namespace dejabug {
namespace {

void ask_network(const Function& a, const Function& b, const Model& model, Classifier classifier,
                 Json& verdict) {
  const NodeTree first = node_tree(a);
  const NodeTree second = node_tree(b);
  const std::array trees = {&first, &second};
  const std::array pairs = {Pair{0, 1}};
  Prediction prediction;
  if (classifier == Classifier::Network) {
    prediction = model.predict(trees, pairs).front();
  } else {
    prediction.probability = model.clone_probabilities(trees, pairs).front();
    prediction.clone = prediction.probability >= model.threshold;
  }
  verdict["clone"] = prediction.clone;
  if (prediction.type) verdict["type"] = kClassNames[*prediction.type];
  if (prediction.probability) verdict["probability"] = rounded(*prediction.probability);
}

}  // namespace

Json compare(const PlacedFunction& a, const PlacedFunction& b, const Model& model, Classifier classifier) {
  const Fingerprint print = Fingerprint::of(a);
  const Likeness likeness = Yardstick(print).measure(Fingerprint::of(b));
  Json verdict = {{"clone", true},
                  {"type", name_of(likeness.type)},
                  {"similarity", rounded(likeness.similarity)},
                  {"by_line", rounded(likeness.by_line)},
                  {"by_token", rounded(likeness.by_token)}};
  if (classifier == Classifier::Network || likeness.type == CloneType::Weak)
    ask_network(*a, *b, model, classifier, verdict);
  const LabelledTree ours = labelled_tree(*a, Labels::WithoutLocals);
  const LabelledTree theirs = labelled_tree(*b, Labels::WithoutLocals);
  for (const KernelKind kind : {KernelKind::Stk, KernelKind::Sstk, KernelKind::Ptk}) {
    verdict["kernels"][std::string(name_of(kind))] =
        rounded(compare_trees(ours, theirs, {.kind = kind}).normalized);
  }
  return verdict;
}

}  // namespace dejabug
