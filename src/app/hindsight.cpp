#include "app/hindsight.h"

#include <algorithm>

#include "history/lineage.h"
#include "history/szz.h"
#include "match/matcher.h"

namespace dejabug {
namespace {

constexpr int64_t kYear = int64_t{365} * 86'400;
constexpr int kFollowedChanges = 40;
// A larger fix mostly edits code that was not at fault.
constexpr int kFocusedFixFunctions = 6;

void describe_catches(const Repository& repository, std::vector<Catch>& catches) {
  std::vector<CommitInfo*> wanted;
  for (Catch& caught : catches) {
    wanted.push_back(&caught.commit);
    if (caught.outcome != Catch::Unconfirmed) wanted.push_back(&caught.confirmation);
    if (caught.finding.fix) wanted.push_back(&caught.finding.fix->commit);
  }
  repository.describe(wanted);
}

}  // namespace

Hindsight::Hindsight(Sources& sources, const Index& index)
    : index_(index), history_(index.history()), all_(history_), versions_(sources) {
  all_.move_to(index.tips());
  Szz szz(index.for_blame());
  for (const uint32_t commit : commits_in_order(index)) {
    newest_ = history_.commits()[commit].time;
    if (index.verdict(commit).level < Verdict::Clear ||
        history_.commits()[commit].shape.edited_functions > kFocusedFixFunctions)
      continue;
    for (const Suspect& suspect : szz.suspects(commit)) {
      const Change& change = history_.changes()[suspect.change];
      buggy_.insert({change.commit, history_.versions()[change.after].content});
    }
  }
}

bool Hindsight::is_settled(uint32_t commit) const {
  return history_.commits()[commit].time <= newest_ - kYear;
}

// Follows the function until it leaves the old side of the edit.
std::pair<Catch::Outcome, uint32_t> Hindsight::fate_of(const Place& place, const Function& before,
                                                       const Function& after, uint32_t since) {
  std::vector<Edit> edits = telling_edits(edits_between(before, after));
  if (edits.size() > 1) std::erase_if(edits, [](const Edit& edit) { return edit.removed.contains(0); });
  uint32_t version = history_.find_version(place.function->content);
  uint32_t path = history_.find_string(place.path);
  for (int step = 0; step < kFollowedChanges && version != kNone; ++step) {
    const Change* next = next_change(all_, version, path, since);
    if (next == nullptr || next->after == kNone) break;
    std::tie(version, path, since) = std::tuple(next->after, next->path, next->commit);
    const FunctionPointer code = next->changes_behaviour() ? versions_.code(all_, version) : nullptr;
    if (!code) continue;
    const Match match = match_edits({before, after, edits}, *code);
    if (match.on_old_side()) continue;
    if (match.new_share >= 0.5 ||
        (match.old_share == 0 &&
         match_edits({after, before, edits_between(after, before)}, *code).on_old_side())) {
      return {Catch::SameEdit, since};
    }
    return {index_.verdict(since).is_fix() ? Catch::OtherFix : Catch::Unconfirmed, since};
  }
  return {Catch::Unconfirmed, kNone};
}

Catch Hindsight::follow(uint32_t commit, const Finding& finding) {
  std::pair<Catch::Outcome, uint32_t> fate = {Catch::Unconfirmed, kNone};
  if (finding.kind == Finding::KnownBug)
    fate = fate_of(finding.place, *finding.fix->before, *finding.fix->after, commit);
  for (const Place& copy : finding.copies) {
    if (fate.first == Catch::Unconfirmed)
      fate = fate_of(copy, *finding.before, *finding.place.function, commit);
  }
  return {{.id = history_.id(commit)},
          finding,
          fate.first,
          {.id = fate.first == Catch::Unconfirmed ? "" : history_.id(fate.second)}};
}

ReplaySummary summarize_replay(Sources& sources, const Index& index, const ReviewOptions& options) {
  Hindsight hindsight(sources, index);
  ReplaySummary summary;
  replay(sources, index, options, [&](const Replayed& replayed) {
    const Report& report = replayed.report;
    ++summary.commits;
    if (report.functions.empty()) return;
    ++summary.code_commits;
    summary.code_commit_times.push_back(index.history().commits()[replayed.commit].time);
    summary.warned_commits += static_cast<size_t>(std::ranges::any_of(report.findings, &Finding::is_warning));
    summary.functions += report.functions.size();
    for (const Finding& finding : report.findings) {
      if (finding.is_warning()) summary.catches.push_back(hindsight.follow(replayed.commit, finding));
      summary.notes += static_cast<size_t>(!finding.is_warning());
    }
    for (size_t i = 0; i < report.functions.size() && hindsight.is_settled(replayed.commit); ++i) {
      if (replayed.features[i][kOutsideProduct] != 0) continue;
      const bool buggy = hindsight.proved_buggy(replayed.commit, report.functions[i]);
      summary.by_risk.push_back({report.functions[i].risk, buggy});
      summary.by_added_lines.push_back({static_cast<double>(report.functions[i].added_lines), buggy});
    }
  });
  describe_catches(sources.repository(), summary.catches);
  std::ranges::stable_sort(summary.catches, std::greater(), [&](const Catch& caught) {
    const bool confirmed = caught.outcome != Catch::Unconfirmed;
    const bool by_fix =
        confirmed && index.verdict(index.history().find_commit(caught.confirmation.id)).is_fix();
    return std::tuple(confirmed, by_fix, caught.outcome == Catch::SameEdit, caught.finding.confidence);
  });
  return summary;
}

}  // namespace dejabug
