#include "detect/tree_search.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace dejabug {
namespace {

std::vector<PlacedFunction> functions_to_audit(const Snapshot& files, const TreeEntry& entry, Report& part) {
  const FileKind by_path = files.kinds().of_path(entry.path);
  if (!is_reviewed(by_path)) {
    part.left_out.add(by_path, entry.path);
    return {};
  }
  const auto file = files.sources().file(entry.blob, *language_of_path(entry.path));
  if (const FileKind kind = files.kinds().of_file(entry.path, by_path, *file); kind != by_path) {
    part.left_out.add(kind);
    if (kind == FileKind::Generated) part.skipped.push_back({entry.path, std::string(kGenerated)});
    return {};
  }
  if (!file->unusable.empty()) part.skipped.push_back({entry.path, file->unusable});
  Extraction extraction = file->extract();
  for (const Problem& problem : extraction.problems) part.skipped.push_back({entry.path, problem.describe()});
  std::erase_if(extraction.functions,
                [&](const PlacedFunction& function) { return is_in_test_module(function->name); });
  part.audited_functions = std::ranges::count_if(
      extraction.functions, [](const PlacedFunction& unit) { return unit->kind != Function::Data; });
  return std::move(extraction.functions);
}

}  // namespace

std::vector<Candidate> search_tree(const Scene& scene, const Snapshot& files,
                                   const std::vector<TreeEntry>& entries, OtherRepositories* others,
                                   const CandidateSieve& sieve, Report& report) {
  std::vector<Report> parts(entries.size());
  std::vector<std::vector<Candidate>> by_file(entries.size());
  tbb::enumerable_thread_specific<Retriever> retrievers([&] { return Retriever(scene.knowledge.index()); });
  tbb::parallel_for(size_t{0}, entries.size(), [&](size_t file) {
    const std::vector<PlacedFunction> functions = functions_to_audit(files, entries[file], parts[file]);
    std::vector<OtherRepositories::Question> questions;
    questions.reserve(functions.size());
    for (const PlacedFunction& function : functions)
      questions.push_back({&*function, {function->all_statements()}});
    const auto foreign = ask_others(others, scene.knowledge, questions, OtherRepositories::Wanted::Fixes);
    for (size_t i = 0; i < functions.size(); ++i) {
      std::vector<RankedFix> proposed =
          nearest_fixes(scene.knowledge, *functions[i], questions[i].written, retrievers.local());
      add_fixes(foreign[i], proposed);
      std::vector<Candidate> found =
          find_known_bugs(scene,
                          {.code = functions[i].function,
                           .path = entries[file].path,
                           .version = scene.history.find_version(functions[i]->content),
                           .placed = functions[i]},
                          proposed);
      sieve(found);
      std::ranges::move(found, std::back_inserter(by_file[file]));
    }
  });
  std::vector<Candidate> candidates;
  for (size_t file = 0; file < entries.size(); ++file) {
    std::ranges::move(by_file[file], std::back_inserter(candidates));
    std::ranges::move(parts[file].skipped, std::back_inserter(report.skipped));
    report.audited_functions += parts[file].audited_functions;
    for (const auto& [kind, count] : parts[file].left_out.files) report.left_out.files[kind] += count;
  }
  return candidates;
}

}  // namespace dejabug
