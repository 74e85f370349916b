#pragma once

#include <memory>
#include <string>
#include <vector>

#include "baseline/clones.h"
#include "tbcnn/model.h"

namespace dejabug {

// A zero or an empty string leaves the choice to the settings.
struct CloneOptions {
  std::vector<std::string> paths = {"."};
  std::string since;
  std::string model;
  double min_similarity = 0;
  size_t min_tokens = 0;
  bool semantic = false;
  bool all = false;
  bool tests = false;
  bool no_index = false;
};

// The search that the options and the repository's settings describe. The options must outlive it.
class CloneJob {
 public:
  explicit CloneJob(const CloneOptions& options);

  const Surroundings& surroundings() const { return surroundings_; }

  // From the disk, or from a commit.
  Corpus read(const std::string& revision = "") const;
  CloneSearch search(const Corpus& corpus) const;
  Clones find(const Corpus& corpus) const;

  // Adds the groups to the project's baseline.
  void accept(const Corpus& corpus, Clones& clones) const;
  // Leaves the groups that neither the baseline nor the commit of `since` has.
  void keep_new(const Corpus& corpus, Clones& clones) const;
  // Counts the groups of tests, and takes them out unless they were asked for.
  void set_tests_aside(Clones& clones) const;

 private:
  CloneFindings findings(const Corpus& corpus, Clones& clones) const {
    return {surroundings_, corpus, clones, options_.semantic ? "semantic-clone" : "clone"};
  }

  Noises noises() const { return options_.all ? Noises::Show : Noises::Hide; }

  const CloneOptions& options_;
  Surroundings surroundings_;
  std::shared_ptr<const Model> model_;
};

}  // namespace dejabug
