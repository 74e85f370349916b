#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "changes/sources.h"
#include "detect/evidence.h"
#include "git/repository.h"
#include "index/past_fix.h"
#include "patch/suggestion.h"

namespace dejabug {

// Some lines of a function in the code under review.
struct Place {
  std::string path;
  std::string object;  // Git's name for the file's content.
  PlacedFunction function;
  uint32_t start_line = 0;
  uint32_t end_line = 0;
  Range statements;
  std::optional<Suggestion> suggestion;
  std::string_view why_no_suggestion = "the fix cannot be put back by itself";
  // The identity of the tweak that it may need, and the statement where.
  uint32_t tweak = 0;
  uint32_t tweak_statement = 0;

  static Place whole(std::string path, std::string object, const PlacedFunction& function) {
    return {std::move(path),     std::move(object),   function,
            function.start_line, function.end_line(), function->all_statements()};
  }

  void narrow_to(Range part) {
    statements = part;
    const Range lines = function->line_range(statements);
    start_line = function.start_line + lines.begin;
    end_line = function.start_line + lines.end - 1;
  }
};

struct Finding {
  enum Kind : uint8_t { KnownBug, MissedCopy, ResemblesBug, Risk };

  Kind kind = KnownBug;
  Place place;
  double confidence = 0;  // The probability that it is true; for Risk, that of a later fix.
  std::optional<PastFix> fix;
  std::optional<PastFix> inducing;  // For ResemblesBug.
  PlacedFunction before;            // For MissedCopy, the edited function as it was.
  std::vector<Place> copies;
  std::vector<std::string> reasons;
  std::shared_ptr<const Evidence> evidence;  // Null unless the judge weighed it.
  // For KnownBug: the change takes the fix out of this very function.
  enum Loss : uint8_t { None, Undone, LostInMerge } loss = None;

  const Place& place_to_look() const { return copies.empty() ? place : copies.front(); }
  bool is_warning() const { return kind != Risk; }
  std::string_view kind_name() const { return kKindNames[kind]; }

  static constexpr std::array<std::string_view, 4> kKindNames = {"known-bug", "missed-copy", "resembles-bug",
                                                                 "risk"};
};

// A candidate, whether or not the report shows it.
struct Weighed {
  enum Fate : uint8_t { Warning, Lead, Unlikely, Outranked, Withdrawn, Ignored, Accepted };

  Finding finding;  // With at most one copy.
  Fate fate = Outranked;
  bool is_of_audit = false;
};

struct ChangedFunction {
  std::string path;
  std::string name;
  uint32_t start_line = 0;
  uint32_t end_line = 0;
  uint32_t added_lines = 0;
  double risk = 0;
  uint64_t content = 0;
};

// One function whose every candidate is wanted.
struct Focus {
  std::string path;
  uint64_t content = 0;
};

struct Report {
  std::optional<std::string> commit;  // Empty for a staged change.
  double risk = 0;
  std::vector<ChangedFunction> functions;
  std::vector<Finding> findings;
  std::vector<Finding> leads;    // Less likely than a warning; best first, and each with at most one copy.
  size_t more_leads = 0;         // As likely, but past the number to show.
  std::vector<Weighed> weighed;  // Those that concern the function in focus, if one is.
  std::vector<Skipped> skipped;
  std::set<std::pair<std::string, std::string>> moves;  // From which file to which a function went.
  LeftOut left_out;
  std::vector<std::string> notices;  // What a reader should know of the run, such as that nothing was staged.
  std::string blindness;             // Why finding nothing would prove nothing; empty if it would.
  bool is_of_nothing = false;        // As when nothing is staged.
  size_t ignored = 0;                // Findings that a comment or the baseline silenced.
  size_t audited_functions = 0;
  size_t known_commits = 0;
  size_t known_fixes = 0;
  size_t known_fixed_functions = 0;
};

}  // namespace dejabug
