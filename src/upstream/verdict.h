// From the sides on which a fix's parts stand, to one verdict.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "upstream/counterpart.h"
#include "upstream/fix.h"

namespace dejabug {

struct FixPlace {
  std::string path;
  std::string function;
  uint32_t start_line = 0;
  uint32_t end_line = 0;
  bool is_repeat = false;  // The same old code, in another function than the fix edited.
  std::string code;        // A few lines around it, if it lacks the fix.
  uint32_t code_line = 0;
};

struct FixVerdict {
  enum Status : uint8_t { Missing, Partial, Unknown, Present, Absent };
  static constexpr std::array<std::string_view, 5> kStatusNames = {"missing", "partial", "unknown", "present",
                                                                   "absent"};

  UpstreamFix fix;
  Status status = Unknown;
  std::string reason;
  std::vector<FixPlace> places;
  std::vector<CommitInfo> depends_on;  // Upstream commits that the code lacks too, oldest first.
  std::vector<std::string> new_names;  // What its new code uses, and the code examined does not know.
  std::vector<Reading> readings;       // One for each piece. They point into the tree that was examined.
  // In further copies of upstream, and in other functions. Each with the number of its piece.
  std::vector<std::pair<size_t, Reading>> copies;
  std::vector<std::pair<size_t, Reading>> repeats;

  const FixVerdict* follows = nullptr;  // Of an absent fix: the missing one whose code it mends.
  double old_share = 0;                 // Of the parts whose new code is not there, by weight.
  bool is_reverted = false;
  bool is_accepted = false;  // By the baseline.

  bool is_lacked() const { return status == Missing || status == Partial; }
  bool is_needed() const { return is_lacked() || follows != nullptr; }
  // Whether someone should look at it.
  bool is_open() const { return (is_needed() || status == Unknown) && !is_accepted; }
  std::string_view status_name() const { return kStatusNames[status]; }
  // Calls `visit(part, its reading)` for those that the verdict rests on.
  template <class Visit>
  void for_each_counted(const Visit& visit) const {
    for (size_t piece = 0; piece < readings.size(); ++piece) {
      for (size_t i = 0; i < readings[piece].parts.size(); ++i) {
        if (readings[piece].parts[i].counts) visit(fix.pieces[piece].parts[i], readings[piece].parts[i]);
      }
    }
  }
  void decide(Status decided, std::string why) {
    status = decided;
    reason = std::move(why);
  }
};

// What is known of a fix beside the code that is examined.
struct Hearsay {
  std::string of_history;  // Why its own history takes the code to have the fix; empty if it does not.
  const AtomTree* base = nullptr;    // The closest upstream version, if the fix is older than that.
  const AtomTree* latest = nullptr;  // Upstream as it is now.

  bool is_for_it() const { return !of_history.empty() || base != nullptr; }
  std::string reason() const {
    return of_history.empty() ? "it is older than the closest upstream version" : of_history;
  }
};

// Fills in the readings, the status and the reason.
void judge_fix(FixVerdict& verdict, const AtomTree& tree, FilesBefore& upstream, const Hearsay& hearsay);

// Adds the other places that have the fix's old code. They make a fix that is present partial.
void add_repeats(FixVerdict& verdict, const AtomTree& tree);

}  // namespace dejabug
