// Compares what dejabug finds in each source file of some repositories with what one parse of the whole file
// gives. Usage: compare-parses REPOSITORY...

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <map>
#include <mutex>

#include "base/limits.h"
#include "git/repository.h"
#include "syntax/source_file.h"

namespace dejabug {
namespace {

struct Tally {
  size_t files = 0;
  size_t differing = 0;
  size_t with_errors = 0;  // The whole file does not parse, so there is no right answer.
  size_t lost = 0;         // In those, the functions without errors that only the whole parse finds.
};

std::vector<std::string> described(const Extraction& found, bool only_sound_functions) {
  std::vector<std::string> units;
  for (const PlacedFunction& unit : found.functions) {
    // One error anywhere makes a parse drop every #else, so there the two can read different branches.
    const bool by_size = unit->language->lexis.directives && has_branches(unit->text);
    if (only_sound_functions && (unit->has_errors || unit->kind != Function::Callable)) continue;
    units.push_back(only_sound_functions ? fmt::format("{}", unit.end_line())
                                         : fmt::format("{} {} {:x}", unit.start_line, unit->name,
                                                       by_size ? unit->text.size() : unit->content));
  }
  std::ranges::sort(units);
  return units;
}

void compare(Repository& repository, std::map<std::string_view, Tally>& tallies) {
  std::mutex mutex;
  const std::vector<TreeEntry> entries = repository.list_tree(repository.resolve("HEAD"));
  tbb::parallel_for_each(entries, [&](const TreeEntry& entry) {
    const Language* language = language_of_path(entry.path);
    const auto blob = language == nullptr ? std::nullopt : repository.read(entry.blob, limits::kFileBytes);
    const SourceFile file = blob ? SourceFile::from_bytes(*language, blob->content) : SourceFile::too_large();
    if (!file.unusable.empty()) return;
    const Extraction whole =
        extract_all(*file.language, file.text, whole_outline(*file.language, file.text), {.at_once = true});
    const bool has_errors = whole.errors > 0 || !whole.problems.empty();
    const std::vector<std::string> expected = described(whole, has_errors);
    const std::vector<std::string> found = described(file.extract(), has_errors);
    std::vector<std::string> differences;
    if (has_errors) {
      std::ranges::set_difference(expected, found, std::back_inserter(differences));
    } else {
      std::ranges::set_symmetric_difference(expected, found, std::back_inserter(differences));
    }
    const std::scoped_lock lock(mutex);
    Tally& tally = tallies[file.language->name];
    ++tally.files;
    tally.with_errors += static_cast<size_t>(has_errors);
    tally.lost += has_errors ? differences.size() : 0;
    tally.differing += static_cast<size_t>(!has_errors && !differences.empty());
    if (!differences.empty())
      fmt::print(stderr, "{} {}/{}: {}\n", has_errors ? "loses" : "differs", repository.name(), entry.path,
                 differences.front());
  });
}

}  // namespace
}  // namespace dejabug

int main(int argc, char** argv) try {
  std::map<std::string_view, dejabug::Tally> tallies;
  for (const char* folder : std::span(argv + 1, argc - 1)) {
    dejabug::Repository repository(folder);
    dejabug::compare(repository, tallies);
  }
  fmt::print("{:<12}{:>8}{:>10}{:>14}{:>16}\n", "language", "files", "differ", "with errors",
             "functions lost");
  for (const auto& [name, tally] : tallies)
    fmt::print("{:<12}{:>8}{:>10}{:>14}{:>16}\n", name, tally.files, tally.differing, tally.with_errors,
               tally.lost);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
