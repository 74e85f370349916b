#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "clones/groups.h"
#include "review/findings.h"

namespace dejabug {

constexpr std::string_view kBaselineFile = ".dejabug-baseline";

// Hashes of what a finding is about, without its lines or path. Baselines store them, so they must never
// change.
std::string identity_of(const Finding& finding);
std::string identity_of_clone(std::string_view function);

// Findings that a team has accepted. docs/configuration.md describes the file.
class Baseline {
 public:
  using Exists = std::function<bool(const std::string& path)>;
  using PathOf = std::function<std::string(const std::string& corpus_path)>;

  Baseline() = default;
  // From the project's file, if it has one. Throws Error if that is damaged or of a later format.
  explicit Baseline(Repository& repository);
  explicit Baseline(const std::optional<std::string>& text);
  // Writes the project's file.
  void save(const Repository& repository) const;

  void add(const Report& report);
  // In place of the clones that it has from the corpus's files.
  void add(const Corpus& corpus, const Clones& clones, const PathOf& path_of);

  // Each drops what is accepted, and returns how many. An entry accepts one finding: at its own path, or
  // anywhere once that path no longer exists. A clone group is accepted if all its members are.
  size_t drop_accepted(Report& report, const Exists& exists) const;
  size_t drop_accepted(const Corpus& corpus, Clones& clones, const PathOf& path_of,
                       const Exists& exists) const;

 private:
  struct Entry {
    std::string kind;
    std::string path;

    auto operator<=>(const Entry&) const = default;
  };
  using Entries = std::multimap<std::string, Entry>;  // By identity.

  static bool take(Entries& entries, const std::string& identity, const std::string& path,
                   const Exists& exists);

  Entries entries_;
};

}  // namespace dejabug
