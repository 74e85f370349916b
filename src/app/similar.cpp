#include "app/similar.h"

#include <absl/container/flat_hash_set.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "clones/semantic.h"

namespace dejabug {
namespace {

// Keeps the best kCandidates of (score, tie-breaker, number).
using Scores = std::vector<std::tuple<double, uint64_t, uint32_t>>;

void keep_closest(Scores& scores) {
  const size_t kept = std::min(scores.size(), kCandidates);
  std::ranges::partial_sort(scores, scores.begin() + static_cast<ptrdiff_t>(kept), std::greater());
  scores.resize(kept);
}

std::vector<Relative> measured(const LocatedFunction& query, std::vector<Relative> relatives) {
  const Fingerprint print = Fingerprint::of(query.function);
  Yardstick yardstick(print);
  for (Relative& relative : relatives)
    relative.likeness = yardstick.measure(Fingerprint::of(relative.place.function));
  std::ranges::stable_sort(relatives, std::greater(), &Relative::score);
  return relatives;
}

std::vector<Relative> ranked(const LocatedFunction& query, std::vector<Relative> relatives,
                             KernelKind kernel) {
  std::erase_if(relatives, [](const Relative& relative) { return !relative.place.function; });
  std::vector<const Function*> functions;
  functions.reserve(relatives.size());
  for (const Relative& relative : relatives) functions.push_back(relative.place.function.function.get());
  const std::vector<double> scores =
      Ranker(kernel, Labels::WithoutLocals).similarities(*query.function, functions);
  for (size_t i = 0; i < relatives.size(); ++i) relatives[i].score = scores[i];
  return measured(query, std::move(relatives));
}

bool is_query(const LocatedFunction& query, const Corpus& corpus, uint32_t function) {
  const auto& [file, print] = corpus.functions[function];
  return print.facts.start_line == query.function.start_line && print.facts.text == query.function->content &&
         std::filesystem::equivalent(corpus.files[file].path, query.path);
}

std::vector<Relative> closest_in(const Corpus& corpus, const LocatedFunction& query, Scores scores) {
  std::erase_if(scores, [&](const auto& entry) {
    return std::get<0>(entry) == 0 || is_query(query, corpus, std::get<2>(entry));
  });
  keep_closest(scores);
  std::vector<Relative> relatives(scores.size());
  tbb::parallel_for(size_t{0}, scores.size(), [&](size_t i) {
    const uint32_t number = std::get<2>(scores[i]);
    relatives[i].place = {corpus.files[corpus.functions[number].file].path, load_function(corpus, number)};
    relatives[i].score = std::get<0>(scores[i]);
  });
  return relatives;
}

std::vector<Relative> similar_in_tree(const LocatedFunction& query, const Corpus& corpus, KernelKind kernel) {
  const Fingerprint print = Fingerprint::of(query.function);
  absl::flat_hash_set<uint32_t> shapes;
  for (const Line& line : print.lines) shapes.insert(line.shape);
  Scores scores(corpus.functions.size());
  tbb::parallel_for(uint32_t{0}, static_cast<uint32_t>(scores.size()), [&](uint32_t number) {
    const Fingerprint& other = corpus.functions[number].print;
    double common = 0;
    for (const Line& line : other.lines) common += shapes.contains(line.shape) ? line.tokens : 0;
    const auto longer = static_cast<double>(std::max(print.tokens.size(), other.tokens.size()));
    scores[number] = {
        shared_text(print, other) + (std::min(common, static_cast<double>(print.tokens.size())) / longer),
        ~uint64_t{number}, number};
  });
  return ranked(query, closest_in(corpus, query, std::move(scores)), kernel);
}

std::vector<Relative> similar_in_meaning(const LocatedFunction& query, const Corpus& corpus,
                                         const Embedder& embedder) {
  const Embedding wanted = embedder.embed({&query.function.function, 1}).front();
  Scores scores;
  for (uint32_t number = 0; number < corpus.functions.size(); ++number) {
    scores.emplace_back(cosine(wanted, corpus.functions[number].print.embedding), ~uint64_t{number}, number);
  }
  return measured(query, closest_in(corpus, query, std::move(scores)));
}

std::vector<Relative> similar_in_history(const LocatedFunction& query, Project& project, KernelKind kernel) {
  const std::unique_ptr<Index> index = project.open_sound_index();
  const History& history = index->history();
  Ancestry ancestry(history);
  ancestry.move_to(index->tips());
  const Sketch sketch = Sketch::of(*query.function);
  Scores scores;
  for (uint32_t number = 0; number < history.versions().size(); ++number) {
    const Version& version = history.versions()[number];
    const uint32_t agreement = sketch.agreement(version.sketch);
    if (agreement > 1 && version.content != query.function->content &&
        ancestry.producer(number, kNone, kNone) != nullptr) {
      scores.emplace_back(agreement, version.content, number);
    }
  }
  keep_closest(scores);
  VersionReader reader(project.sources);
  std::vector<Relative> relatives(scores.size());
  tbb::parallel_for(size_t{0}, scores.size(), [&](size_t i) {
    const uint32_t number = std::get<2>(scores[i]);
    const Change& change = *ancestry.producer(number, kNone, kNone);
    const std::string path(history.string(change.path));
    const std::vector<PlacedFunction> found =
        reader.instances(history, number, history.id(change.commit) + ":" + path, path);
    if (!found.empty())
      relatives[i] = {.place = {path, found.front()}, .commit = CommitInfo{.id = history.id(change.commit)}};
  });
  std::vector<CommitInfo*> commits;
  for (Relative& relative : relatives) {
    if (relative.commit) commits.push_back(&*relative.commit);
  }
  project.repository.describe(commits);
  return ranked(query, std::move(relatives), kernel);
}

}  // namespace

std::vector<Relative> find_relatives(const SimilarQuery& options) {
  const LocatedFunction query = locate_function(options.function);
  if (options.history && options.semantic) throw Error("--semantic searches the tree, not --history");
  if (options.history) {
    Project project;
    return similar_in_history(query, project, kernel_named(options.kernel));
  }
  const Surroundings surroundings(options.paths.empty() ? std::vector{query.path} : options.paths);
  std::vector<std::string> paths = options.paths;
  if (paths.empty())
    paths.push_back(surroundings.repository ? surroundings.repository->work_tree().string() : ".");
  // For most queries this is the size that `clones` uses, so the two share the index.
  const auto usual = static_cast<size_t>(surroundings.settings.min_tokens);
  const std::shared_ptr<const Model> model = options.semantic ? Model::load(options.model) : nullptr;
  const CorpusOptions reading{.min_tokens = query.function->tokens.size() >= 2 * usual ? usual : 0,
                              .embedder = model ? embedder_of(*model) : Embedder()};
  const Corpus corpus = read_corpus(paths, surroundings, reading);
  notice_skipped(corpus.skipped);
  return model ? similar_in_meaning(query, corpus, reading.embedder)
               : similar_in_tree(query, corpus, kernel_named(options.kernel));
}

}  // namespace dejabug
