#include "app/clones.h"

#include <algorithm>

#include "clones/semantic.h"

namespace dejabug {
namespace {

// Below this, nearly every function has a clone.
constexpr size_t kMinTokensWithNoise = 25;

}  // namespace

CloneJob::CloneJob(const CloneOptions& options)
    : options_(options),
      surroundings_(options.paths),
      model_(options.semantic ? Model::load(options.model) : nullptr) {}

Corpus CloneJob::read(const std::string& revision) const {
  const auto usual = static_cast<size_t>(surroundings_.settings.min_tokens);
  const size_t min_tokens = options_.all ? std::min(usual, kMinTokensWithNoise) : usual;
  return read_corpus(options_.paths, surroundings_,
                     {options_.min_tokens > 0 ? options_.min_tokens : min_tokens, options_.all,
                      !options_.no_index, model_ ? embedder_of(*model_) : Embedder(), revision});
}

CloneSearch CloneJob::search(const Corpus& corpus) const {
  return {corpus,
          options_.min_similarity > 0 ? options_.min_similarity : surroundings_.settings.min_similarity,
          noises()};
}

Clones CloneJob::find(const Corpus& corpus) const {
  return model_ ? semantic_clones(corpus, *model_, noises()) : search(corpus).groups();
}

void CloneJob::accept(const Corpus& corpus, Clones& clones) const {
  Baseline baseline(surroundings_.required_repository());
  // A search with other thresholds cannot tell that a group is gone.
  const bool is_usual =
      options_.min_similarity == 0 && options_.min_tokens == 0 && !options_.all && options_.model.empty();
  accept_groups(baseline, findings(corpus, clones), is_usual ? StaleGroups::Erase : StaleGroups::Keep);
  baseline.save(surroundings_.required_repository());
}

void CloneJob::keep_new(const Corpus& corpus, Clones& clones) const {
  if (surroundings_.repository && !options_.all)
    drop_accepted(Baseline(*surroundings_.repository), findings(corpus, clones));
  if (options_.since.empty()) return;
  const Corpus past = read(surroundings_.required_repository().merge_base(options_.since, "HEAD"));
  Clones past_clones = find(past);
  drop_older(findings(past, past_clones), findings(corpus, clones));
}

void CloneJob::set_tests_aside(Clones& clones) const {
  clones.test_groups = std::ranges::count_if(clones.groups, &CloneGroup::is_of_tests);
  const FileKinds kinds(surroundings_.settings);
  const auto names_tests = [&](const std::string& path) {
    return kinds.is_of_tests(std::filesystem::canonical(path).filename().string() + "/");
  };
  clones.hides_tests = !options_.tests && !options_.all && std::ranges::none_of(options_.paths, names_tests);
  if (clones.hides_tests)
    std::erase_if(clones.groups, [](const CloneGroup& group) { return group.is_of_tests; });
}

}  // namespace dejabug
