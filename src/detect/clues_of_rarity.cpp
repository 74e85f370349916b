// How often the tree has the old code and the new, and how often history made the edit.

#include <algorithm>

#include "detect/clues.h"

namespace dejabug {
namespace {

constexpr double kNeverInDays = 10'000;

// Copies count each, and those that the change edits do not.
size_t count_unedited(const Pairing& pair, Usage::Versions versions) {
  if (versions.size() > Usage::kCommon) return versions.size();
  const Scene& scene = pair.scene;
  size_t count = 0;
  for (const uint32_t version : versions) {
    for (const uint32_t path : scene.knowledge.live_paths(version)) {
      const FunctionChange* change =
          scene.facts.change_of(scene.history.versions()[version].content, scene.history.string(path));
      count +=
          change == nullptr || (change == pair.target.change && change != pair.precedent.reviewed) ? 1 : 0;
    }
  }
  return count;
}

std::optional<Usage::Versions> holders_of_rarest_name(const Usage& usage, const TokenList& tokens) {
  std::optional<Usage::Versions> rarest;
  for (const Token* token : tokens) {
    if (token->role == Role::Name && (!rarest || usage.of(*token).size() < rarest->size()))
      rarest = usage.of(*token);
  }
  return rarest;
}

void read_holders(const Pairing& pair, Evidence& evidence) {
  const Usage& usage = pair.scene.usage;
  const Tweak& tweak = pair.tweak;
  const TokenList anchor = essential_tokens(pair.before, {pair.spot.anchor, pair.spot.anchor + 1});
  const Usage::Versions old_code = usage.of(pair.before.statements[pair.spot.anchor]);
  const std::vector<uint32_t> phrase = usage.of_names(tweak.kind == Tweak::Changed ? tweak.phrase : anchor);
  evidence.set(Clue::kOldHolders, count_unedited(pair, old_code));
  evidence.set(Clue::kPhraseHolders, count_unedited(pair, phrase.empty() ? old_code : phrase));
  const auto size_of = [](std::optional<Usage::Versions> holders, double otherwise) {
    return holders ? static_cast<double>(holders->size()) : otherwise;
  };
  const std::optional<Usage::Versions> new_name = holders_of_rarest_name(usage, tweak.novel);
  evidence.set(Clue::kRarestName, size_of(holders_of_rarest_name(usage, anchor), 10 * Usage::kCommon));
  evidence.set(Clue::kNewNameHolders, size_of(new_name, -1));
  evidence.set(Clue::kOldNameHolders, size_of(holders_of_rarest_name(usage, tweak.gone), -1));
  if (tweak.new_lead == kNone) return;
  const Usage::Versions new_code = usage.of(pair.after.statements[tweak.new_lead]);
  evidence.set(Clue::kNewHolders, new_code.size());
  const size_t with_both =
      common_part(phrase.empty() ? old_code : phrase, new_name.value_or(new_code)).size();
  const size_t converted = tweak.kind == Tweak::Changed ? std::max(new_code.size(), with_both) : with_both;
  evidence.set(Clue::kNewShare,
               static_cast<double>(converted) / static_cast<double>(converted + old_code.size() + 2));
}

bool has_change_in(std::span<const Posting> postings, const History& history,
                   const std::vector<const Change*>& past) {
  return !postings.empty() && std::ranges::any_of(past, [&](const Change* change) {
    return std::ranges::binary_search(postings, history.number_of(*change), {}, &Posting::entry);
  });
}

void read_earlier_edits(const Pairing& pair, Evidence& evidence) {
  const Knowledge& knowledge = pair.scene.knowledge;
  const History& history = pair.scene.history;
  const uint32_t own = pair.precedent.fix != nullptr ? pair.precedent.fix->commit : kNone;
  // A commit's changes have neighbouring numbers.
  const auto for_each_commit = [&](std::span<const Posting> postings, const auto& visit) {
    uint32_t last = kNone;
    for (const Posting& posting : postings) {
      const uint32_t commit =
          posting.entry < history.changes().size() ? history.changes()[posting.entry].commit : own;
      if (commit != own && std::exchange(last, commit) != commit && knowledge.known().contains(commit))
        visit(commit);
    }
  };
  const std::span<const Posting> same = knowledge.index().tweaks().postings(pair.tweak.pattern);
  const std::span<const Posting> reverse = knowledge.index().tweaks().postings(pair.tweak.reverse);
  double days = kNeverInDays;
  for_each_commit(same, [&](uint32_t commit) {
    evidence.add(Clue::kSameEdits, 1);
    evidence.add(Clue::kSameFixes, knowledge.index().verdict(commit).is_fix());
    days = std::min(days, days_between(history.commits()[commit].time, knowledge.now()));
  });
  for_each_commit(reverse, [&](uint32_t) { evidence.add(Clue::kReverseEdits, 1); });
  evidence.set(Clue::kDaysSinceSameEdit, days);
  evidence.set(Clue::kTargetUndidIt, has_change_in(reverse, history, pair.target.past));
  evidence.set(Clue::kSourceUndidIt, has_change_in(reverse, history, pair.precedent.past));
  evidence.set(Clue::kSourceFollows, has_change_in(same, history, pair.target.past));
}

}  // namespace

void read_rarity(const Pairing& pair, Evidence& evidence) {
  evidence.set(Clue::kFit, static_cast<int>(pair.spot.fit));
  evidence.set(Clue::kSpotsInTarget, pair.spot.rivals);
  const ptrdiff_t left = count_of(pair.after, pair.before.statements[pair.spot.anchor]);
  const bool anchor_stays = pair.tweak.kind == Tweak::Inserted;
  evidence.set(Clue::kLeftInSource, std::max<ptrdiff_t>(left - (anchor_stays ? 1 : 0), 0));
  read_holders(pair, evidence);
  read_earlier_edits(pair, evidence);
}

}  // namespace dejabug
