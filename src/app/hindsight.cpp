#include "app/hindsight.h"

#include <algorithm>

#include "history/szz.h"

namespace dejabug {
namespace {

constexpr int64_t kYear = int64_t{365} * 86'400;
// A larger fix mostly edits code that was not at fault.
constexpr int kFocusedFixFunctions = 6;

void describe_catches(const Repository& repository, std::vector<Catch>& catches) {
  std::vector<CommitInfo*> wanted;
  for (Catch& caught : catches) {
    wanted.push_back(&caught.commit);
    if (caught.outcome != Fate::Unconfirmed) wanted.push_back(&caught.confirmation);
    if (caught.finding.fix) wanted.push_back(&caught.finding.fix->commit);
  }
  repository.describe(wanted);
}

}  // namespace

Hindsight::Hindsight(const Index& index) : index_(index), history_(index.history()), all_(history_) {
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

Catch Hindsight::follow(uint32_t commit, const Finding& finding) const {
  Fate best;
  for (const Place& place : finding.copies.empty() ? std::span(&finding.place, 1) : finding.copies) {
    const Fate found = fate(commit, place.path, *place.function, place.tweak_statement, place.tweak);
    if (best.outcome != Fate::SameEdit && found.outcome != Fate::Unconfirmed) best = found;
  }
  return {{.id = history_.id(commit)},
          finding,
          best.outcome,
          {.id = best.commit == kNone ? "" : history_.id(best.commit)}};
}

ReplaySummary summarize_replay(Sources& sources, const Index& index, const ReviewOptions& options) {
  const Hindsight hindsight(index);
  ReplaySummary summary;
  replay(sources, index, options, [&](const Replayed& replayed) {
    const Report& report = replayed.report;
    ++summary.commits;
    if (report.functions.empty()) return;
    ++summary.code_commits;
    summary.code_commit_times.push_back(index.history().commits()[replayed.commit].time);
    const bool has_warning = std::ranges::any_of(report.findings, &Finding::is_warning);
    summary.warned_commits += has_warning ? 1 : 0;
    summary.led_commits += !has_warning && !report.leads.empty() ? 1 : 0;
    for (const Finding& finding : report.findings) {
      if (finding.is_warning()) summary.catches.push_back(hindsight.follow(replayed.commit, finding));
    }
    summary.leads += report.leads.size();
    for (const Finding& lead : report.leads)
      summary.confirmed_leads += hindsight.follow(replayed.commit, lead).outcome == Fate::SameEdit ? 1 : 0;
    for (size_t i = 0; i < report.functions.size() && hindsight.is_settled(replayed.commit); ++i) {
      if (replayed.features[i][kOutsideProduct] != 0) continue;
      const bool buggy = hindsight.proved_buggy(replayed.commit, report.functions[i]);
      summary.by_risk.push_back({report.functions[i].risk, buggy});
      summary.by_added_lines.push_back({static_cast<double>(report.functions[i].added_lines), buggy});
    }
  });
  describe_catches(sources.repository(), summary.catches);
  std::ranges::stable_sort(summary.catches, std::greater(), [&](const Catch& caught) {
    const bool confirmed = caught.outcome != Fate::Unconfirmed;
    const bool by_fix =
        confirmed && index.verdict(index.history().find_commit(caught.confirmation.id)).is_fix();
    return std::tuple(confirmed, by_fix, caught.outcome == Fate::SameEdit, caught.finding.confidence);
  });
  return summary;
}

}  // namespace dejabug
