// The findings that were shown last, so that `dismiss` and `apply` know what an id stands for.
//
// The list lies beside the index and is safe to delete: an id that it lacks is looked for again.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/check.h"
#include "upstream/verdict.h"

namespace dejabug {

struct Shown {
  // A function's new text.
  struct Edit {
    std::string path;
    uint64_t file_hash = 0;  // Of the decoded text that it was made for.
    Range bytes;
    std::string text;
  };

  std::string id;
  std::string title;
  std::string why_no_edit;               // Of the first place that has none.
  std::vector<Baseline::Entry> entries;  // They accept it, and all that a report groups with it.
  std::vector<Edit> edits;
};

std::vector<Shown> shown_in(const Report& report, Sources& sources);
std::vector<Shown> shown_in(std::span<const Weighed> candidates, Sources& sources);
std::vector<Shown> shown_in(std::span<const FixVerdict> verdicts);

// Does nothing where the folder cannot be written.
void remember(const Repository& repository, std::vector<Shown> shown);

// From the list; or else from the staged change, the work tree, HEAD's change and an audit, in turn. Throws
// Error if none has it.
Shown find_shown(Project& project, const std::string& id);

// Returns false if the baseline has it already. Throws Error if the reason is blank.
bool dismiss(Repository& repository, const Shown& shown, std::string_view reason);

// Edits the files on disk: all, or none. Throws Error if there is no edit, or a file has changed.
void apply(const Repository& repository, const Shown& shown);

}  // namespace dejabug
