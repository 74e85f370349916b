// Gathers the evidence on candidates. Each `read_` function fills in one group of clues.
#pragma once

#include <span>
#include <vector>

#include "detect/candidate.h"
#include "detect/change_facts.h"
#include "detect/usage.h"
#include "syntax/name_words.h"

namespace dejabug {

// A change and the history behind it; for an audit the change is empty. The arguments must outlive it.
struct Scene {
  Scene(const Knowledge& known, const Changeset& changeset, const Sources& sources)
      : knowledge(known), history(known.index().history()), usage(known), facts(changeset, sources) {}

  const Knowledge& knowledge;
  const History& history;
  Usage usage;
  ChangeFacts facts;
};

// One spot of one target, for one precedent.
struct Pairing {
  const Scene& scene;
  const Precedent& precedent;
  const Target& target;
  const Spot& spot;
  const Function& before = *precedent.code->before;
  const Function& after = *precedent.code->after;
  const Function& code = *target.code;
  const Tweak& tweak = precedent.code->tweaks[spot.tweak];
};

// What tells a source from a target. Words are hashed; all lists are sorted.
struct Contrast {
  explicit Contrast(const Pairing& pair);

  std::vector<uint32_t> source_name;  // Words that only its name and path have.
  std::vector<uint32_t> target_name;
  std::vector<uint32_t> source_code;
  std::vector<uint32_t> target_code;
  std::vector<Hunk> hunks;  // From the old source's statements to the target's.
};

// The candidates at the `chosen` ones among all the target's `spots`.
std::vector<Candidate> candidates_at(const Scene& scene, const std::shared_ptr<const Precedent>& precedent,
                                     const std::shared_ptr<const Target>& target, std::span<const Spot> spots,
                                     std::span<const Spot> chosen);

// These are the same for all spots of a target.
void read_kinship(const Pairing& pair, Evidence& evidence);
void read_likeness(const Pairing& pair, std::span<const Spot> spots, Evidence& evidence);
void read_commit(const Pairing& pair, Evidence& evidence);

void read_rarity(const Pairing& pair, Evidence& evidence);
void read_context(const Pairing& pair, Evidence& evidence);
void read_flow(const Pairing& pair, Evidence& evidence);
void read_difference(const Pairing& pair, const Contrast& contrast, Evidence& evidence);
void read_needs(const Pairing& pair, Evidence& evidence);
void read_edit(const Pairing& pair, Evidence& evidence);
void read_past(const Pairing& pair, Evidence& evidence);
void read_kernels(const Pairing& pair, Evidence& evidence);

struct Shared {
  double similarity;     // The share of their tokens that the old source and the target have in common.
  double nearer_to_new;  // From -1, where the target is on the old side of all that changed, to 1.
};
// For some statements of the old source, the new one and the target.
Shared shared_tokens(const Pairing& pair, Range before, Range after, Range target);

// The statements from `reach` before a range to `reach` after it.
Range widened(const Function& function, Range statements, uint32_t reach);
// How often the function has a statement with the key of this one.
ptrdiff_t count_of(const Function& function, const Statement& statement);
double days_between(int64_t earlier, int64_t later);

}  // namespace dejabug
