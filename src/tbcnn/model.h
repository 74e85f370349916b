#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/json.h"
#include "tbcnn/network.h"

namespace dejabug {

// The paper's five types, whose ST3 includes VST3, and then no clone.
constexpr std::array<std::string_view, 6> kClassNames = {"T1", "T2", "ST3", "MT3", "WT3/4", "FALSE"};
constexpr uint32_t kNoClone = 5;

constexpr std::array<std::string_view, 3> kPassNames = {"pass1", "pass2", "single"};

struct Prediction {
  bool clone = true;
  std::optional<double> probability;  // Of being a clone.
  std::optional<uint32_t> type;       // Below kNoClone.
};

// Trained passes, of which any may be missing. docs/clone-model.md describes the file. Reading is
// thread-safe.
struct Model {
  std::map<Pass, Network> passes;
  double threshold = 0.5;  // From this probability up, pass 1 calls a pair clones.
  uint64_t digest = 0;     // Of its file.

  // An empty path gives the model that dejabug ships. Throws Error if the file is damaged or of another
  // format.
  static std::shared_ptr<const Model> load(const std::string& path);
  static Model parse(std::string_view bytes);
  std::string serialize();

  // Throws Error if the model lacks the pass.
  const Network& pass(Pass which) const;

  // Pass 1 alone.
  std::vector<double> clone_probabilities(std::span<const NodeTree* const> trees,
                                          std::span<const Pair> pairs) const;
  // With all the passes that it has.
  std::vector<Prediction> predict(std::span<const NodeTree* const> trees, std::span<const Pair> pairs) const;
};

Json to_json(const Architecture& architecture);

}  // namespace dejabug
