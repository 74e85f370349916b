// How much code the two places share.

#include <algorithm>
#include <cmath>

#include "base/measures.h"
#include "detect/clues.h"
#include "kernel/kernel.h"

namespace dejabug {
namespace {

// Statements in a row with equal keys, going one way from the two positions. Ends of blocks do not count.
int equal_run(const Pairing& pair, int64_t ours, int64_t theirs, int direction) {
  constexpr int kEnough = 8;
  int run = 0;
  for (; run < kEnough && std::min(ours, theirs) >= 0 && ours < std::ssize(pair.before.statements) &&
         theirs < std::ssize(pair.code.statements) &&
         pair.before.statements[ours].key == pair.code.statements[theirs].key;
       ours += direction, theirs += direction) {
    run += pair.before.statements[ours].kind == Statement::End ? 0 : 1;
  }
  return run;
}

Range range_at_spot(const Pairing& pair) {
  return pair.tweak.kind == Tweak::Inserted ? pair.tweak.removed
                                            : Range{pair.spot.anchor, pair.spot.anchor + 1};
}

double share_of_removed(const Pairing& pair) {
  const Range removed = pair.precedent.code->edits[pair.tweak.edit].removed;
  const Range near = widened(pair.code, pair.spot.site.statements, removed.size() + 2);
  const auto theirs = std::span(pair.code.statements).subspan(near.begin, near.size());
  double all = 1;
  double present = 1;
  for (const Statement& statement :
       std::span(pair.before.statements).subspan(removed.begin, removed.size())) {
    all += statement.weight;
    if (std::ranges::find(theirs, statement.key, &Statement::key) != theirs.end())
      present += statement.weight;
  }
  return present / all;
}

}  // namespace

void read_likeness(const Pairing& pair, std::span<const Spot> spots, Evidence& evidence) {
  const auto source_tokens = static_cast<double>(pair.before.tokens.size());
  const auto target_tokens = static_cast<double>(pair.code.tokens.size());
  evidence.set(Clue::kSourceTokens, source_tokens);
  evidence.set(Clue::kTargetTokens, target_tokens);
  evidence.set(Clue::kSizeRatio, target_tokens / source_tokens);
  if (pair.target.change == nullptr || pair.target.change != pair.precedent.reviewed) {
    const Shared shared = shared_tokens(pair, pair.before.all_statements(), pair.after.all_statements(),
                                        pair.code.all_statements());
    evidence.set(Clue::kSimilarity, shared.similarity);
    evidence.set(Clue::kNearerToNew, shared.nearer_to_new);
    evidence.set(Clue::kDifferentTokens, (1 - shared.similarity) * (source_tokens + target_tokens));
  } else {
    evidence.set(Clue::kDifferentTokens, source_tokens);
  }
  evidence.set(Clue::kSameHeader, likeness(pair.before, 0, pair.code, 0));
  const std::vector<Tweak>& tweaks = pair.precedent.code->tweaks;
  for (uint32_t number = 0; number < tweaks.size(); ++number) {
    const double share = 1.0 / static_cast<double>(tweaks.size());
    const auto is_firm = [&](const Spot& spot) { return spot.tweak == number && spot.is_firm(); };
    if (std::ranges::any_of(spots, is_firm)) {
      evidence.add(Clue::kMatchedShare, share);
    } else if (tweaks[number].new_lead != kNone) {
      const Statement& added = pair.after.statements[tweaks[number].new_lead];
      if (count_of(pair.code, added) > count_of(pair.before, added)) evidence.add(Clue::kDoneShare, share);
    }
  }
}

void read_context(const Pairing& pair, Evidence& evidence) {
  const Spot& spot = pair.spot;
  const Statement& anchor = pair.before.statements[spot.anchor];
  const Range ours = range_at_spot(pair);
  const Range theirs = spot.site.statements;
  const TokenSet no_core;
  const Site in_copy =
      Aligner(pair.before, ours, no_core, pair.before, Tolerance::Tokens).align_at(ours.begin);
  evidence.set(Clue::kAnchorWeight, anchor.weight);
  evidence.set(Clue::kAnchorLikeness, likeness(pair.before, spot.anchor, pair.code, spot.matched));
  evidence.set(Clue::kSameSpelling, anchor.exact == pair.code.statements[spot.matched].exact);
  evidence.set(Clue::kContext, spot.site.evidence);
  evidence.set(Clue::kContextShare, ratio(spot.site.evidence, in_copy.evidence));
  evidence.set(Clue::kAdjacent, spot.site.adjacent);
  evidence.set(Clue::kEqualBefore, equal_run(pair, int64_t{ours.begin} - 1, int64_t{theirs.begin} - 1, -1));
  evidence.set(Clue::kEqualAfter, equal_run(pair, ours.end, theirs.end, 1));
  evidence.set(Clue::kHasNext, pair.tweak.kind == Tweak::Inserted && spot.anchor >= ours.begin);
  evidence.set(Clue::kRemovedShare, share_of_removed(pair));
  evidence.set(Clue::kPositionGap, std::abs(ratio(ours.begin, pair.before.all_statements().end) -
                                            ratio(theirs.begin, pair.code.all_statements().end)));
  for (const auto& [index, at] : spot.site.aligned) {
    const Statement& statement = pair.before.statements[index];
    if (statement.key == pair.code.statements[at].key && statement.is_distinctive())
      evidence.add(Clue::kRareContext,
                   2.0 / static_cast<double>(std::max<size_t>(pair.scene.usage.of(statement).size(), 2)));
  }
}

void read_kernels(const Pairing& pair, Evidence& evidence) {
  constexpr uint32_t kReach = 2;
  constexpr uint32_t kMaxTokens = 400;
  Forest forest({.kind = KernelKind::Sstk});
  const auto add = [&](const Function& function, Range statements) {
    Range tokens = function.token_range(widened(function, statements, kReach));
    tokens.end = std::min(tokens.end, tokens.begin + kMaxTokens);
    return forest.add(labelled_tree(function, Labels::WithoutLocals, tokens));
  };
  const std::array sides = {add(pair.before, pair.tweak.removed), add(pair.after, pair.tweak.added)};
  const TreeId target = add(pair.code, pair.spot.site.statements);
  const std::vector<KernelValue> values = Kernel(forest).compare(target, sides);
  evidence.set(Clue::kKernelOld, values[0].normalized);
  evidence.set(Clue::kKernelMargin, values[0].normalized - values[1].normalized);
}

}  // namespace dejabug
