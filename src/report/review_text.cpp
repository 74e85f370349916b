#include "report/review_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "baseline/findings.h"
#include "report/wording.h"

namespace dejabug {
namespace {

constexpr size_t kCodeLines = 8;
constexpr size_t kDiffLines = 20;
constexpr size_t kCopiesInFull = 3;
constexpr size_t kCopiesByName = 10;

void show_suggestion(Terminal& out, const Place& place) {
  out.show(
      tidy(diff_excerpt(place.function, {place.suggestion->text, place.function.start_line}, 1), kDiffLines));
}

void show_past(Terminal& out, std::string_view role, const PastFix& change, size_t lines) {
  out.say(fmt::format("  {} ", role), Terminal::Cyan).line(describe(change));
  if (!change.after) return;
  out.line(fmt::format("  in {} ({}:{})", change.after->name, change.path, change.after.start_line),
           Terminal::Dim);
  out.show(tidy(change.before ? diff_excerpt(change.before, change.after, 1) : whole_excerpt(change.after),
                lines));
}

void show_other_copies(Terminal& out, std::span<const Place> copies) {
  for (const Place& copy : copies.first(std::min(copies.size(), kCopiesByName)))
    out.say("  copy in ", Terminal::Cyan)
        .line(fmt::format("{} ({})", copy.function->name, position_of(copy)));
  if (copies.size() > kCopiesByName)
    out.line(fmt::format("  and {} more; --format lines lists all", copies.size() - kCopiesByName),
             Terminal::Dim);
}

void show_lead(Terminal& out, const Finding& lead) {
  const Place& place = lead.place_to_look();
  out.say(position_of(place) + ": ", Terminal::Bold).say("lead: ", Terminal::Cyan).say(question(lead));
  out.line(fmt::format(" [{}] {}", lead.kind_name(), id_of(lead, Rank::Lead)), Terminal::Dim);
  Excerpt excerpt = place_excerpt(place, 0);
  excerpt.resize(std::min<size_t>(excerpt.size(), 1));
  out.show(tidy(excerpt, 1));
}

void show_details(Terminal& out, const Finding& finding) {
  const Place& place = finding.place;
  if (finding.kind == Finding::KnownBug) {
    out.show(tidy(place_excerpt(place, 1), kCodeLines));
    show_past(out, "fixed by", *finding.fix, kDiffLines);
    out.line(place.suggestion ? "  the same edit here:"
                              : "  the edit does not carry over by itself; make it by hand",
             Terminal::Cyan);
    if (place.suggestion) show_suggestion(out, place);
  } else if (finding.kind == Finding::MissedCopy) {
    out.show(tidy(diff_excerpt(finding.before, place.function, 1), kDiffLines));
    const size_t in_full = finding.copies.size() > kCopiesInFull + 1 ? kCopiesInFull : finding.copies.size();
    for (const Place& copy : std::span(finding.copies).first(in_full)) {
      out.say("  copy in ", Terminal::Cyan)
          .say(fmt::format("{} ({})", copy.function->name, position_of(copy)));
      out.line(copy.suggestion ? ", with the same edit:" : ":");
      copy.suggestion ? show_suggestion(out, copy) : out.show(tidy(place_excerpt(copy, 1), kCodeLines));
    }
    show_other_copies(out, std::span(finding.copies).subspan(in_full));
  } else {
    for (const std::string& reason : finding.reasons) out.line("  - " + reason);
    if (finding.inducing) show_past(out, "induced by", *finding.inducing, kCodeLines);
    if (finding.fix)
      show_past(out, finding.inducing ? "fixed by" : "nearest past bug, fixed by", *finding.fix, kCodeLines);
  }
}

void show_finding(Terminal& out, const Finding& finding) {
  out.say(position_of(finding.place) + ": ", Terminal::Bold);
  out.say(finding.is_warning() ? "warning: " : "note: ",
          finding.is_warning() ? Terminal::Yellow : Terminal::Cyan);
  out.say(headline(finding), Terminal::Bold)
      .line(fmt::format(" [{}] {}", finding.kind_name(), id_of(finding, Rank::Finding)), Terminal::Dim);
  show_details(out, finding);
  if (finding.is_warning() && !finding.reasons.empty())
    out.say("  why: ", Terminal::Cyan).line(fmt::format("{}", fmt::join(finding.reasons, "; ")));
}

void show_warning_rates(Terminal& out, const ReplaySummary& summary) {
  const auto commits = static_cast<double>(summary.code_commits);
  const auto percent = [](size_t part, size_t whole) {
    return 100 * ratio(static_cast<double>(part), static_cast<double>(whole));
  };
  out.line(confirmed_share(summary), Terminal::Bold);
  out.line(warning_rate(summary));
  if (summary.leads > 0)
    out.line(fmt::format("{} of {} later got the same edit ({:.0f}%).", summary.confirmed_leads,
                         counted(summary.leads, "lead"), percent(summary.confirmed_leads, summary.leads)));
  out.line().line("               warnings  per 100 commits  later got the same edit  or another fix",
                  Terminal::Bold);
  for (const Finding::Kind kind : {Finding::KnownBug, Finding::MissedCopy}) {
    std::array<size_t, 3> outcomes{};
    for (const Catch& caught : summary.catches)
      outcomes[caught.outcome] += static_cast<size_t>(caught.finding.kind == kind);
    const size_t all = outcomes[0] + outcomes[1] + outcomes[2];
    out.line(fmt::format("{:<15}{:>8}{:>17.2f}{:>25}{:>16}", Finding::kKindNames[kind], all,
                         100 * ratio(static_cast<double>(all), commits), outcomes[Fate::SameEdit],
                         outcomes[Fate::OtherFix]));
  }
}

void show_rankings(Terminal& out, const ReplaySummary& summary) {
  const Ranking risk(summary.by_risk);
  out.line();
  if (risk.positives() == 0) {
    out.line("No change over a year old was later fixed, so risk cannot be measured here.");
    return;
  }
  out.line(fmt::format("Of {} changes to product functions over a year old, {} later needed a fix.",
                       risk.size(), risk.positives()));
  out.line().line("ranked by       AUC  average precision  of those, in the top 2%  in the top 20%",
                  Terminal::Bold);
  for (const auto& [name, ranking] :
       {std::pair("risk", risk), std::pair("added lines", Ranking(summary.by_added_lines))}) {
    out.line(fmt::format("{:<15}{:.2f}{:>19.2f}{:>24.0f}%{:>15.0f}%", name, ranking.auc(),
                         ranking.average_precision(), 100 * ranking.recall_at(0.02),
                         100 * ranking.recall_at(0.2)));
  }
}

}  // namespace

void show_skipped(Terminal& out, const std::vector<Skipped>& skipped) {
  constexpr size_t kShown = 5;
  for (const Skipped& entry : std::span(skipped).first(std::min(skipped.size(), kShown))) {
    out.line(fmt::format("Skipped {}: {}", entry.path, entry.reason), Terminal::Dim);
  }
  if (skipped.size() > kShown)
    out.line(fmt::format("Skipped {} more; --format json lists all.", skipped.size() - kShown),
             Terminal::Dim);
}

void show_findings(Terminal& out, const Report& report) {
  for (const std::vector<const Finding*>& group : group_by_place(report.findings)) {
    show_finding(out, *group.front());
    for (const Finding* other : std::span(group).subspan(1)) {
      if (other->fix) out.say("  also fixed by ", Terminal::Cyan).line(describe(*other->fix));
    }
    out.line();
  }
  for (const Finding& lead : report.leads) show_lead(out, lead);
  if (report.more_leads > 0) out.line("There are more leads; --leads N shows N of them.", Terminal::Dim);
  if (!report.leads.empty()) out.line();
  show_skipped(out, report.skipped);
}

std::string confirmed_share(const ReplaySummary& summary) {
  const auto confirmed = std::ranges::count(summary.catches, Fate::SameEdit, &Catch::outcome);
  if (summary.catches.empty()) return "No commit would have got a warning.";
  return fmt::format(
      "A later commit confirmed {} of {} ({:.0f}%) by making the same edit there.", confirmed,
      counted(summary.catches.size(), "warning"),
      100 * ratio(static_cast<double>(confirmed), static_cast<double>(summary.catches.size())));
}

std::string warning_rate(const ReplaySummary& summary) {
  const auto percent = [&](size_t part) {
    return 100 * ratio(static_cast<double>(part), static_cast<double>(summary.code_commits));
  };
  return fmt::format(
      "Of {}, each replayed knowing only its ancestors, {} changed a function. {} of those got a warning "
      "({:.1f}%), and {} more a lead ({:.1f}%).",
      counted(summary.commits, "commit"), summary.code_commits, summary.warned_commits,
      percent(summary.warned_commits), summary.led_commits, percent(summary.led_commits));
}

void show_replay(Terminal& out, const ReplaySummary& summary, size_t shown) {
  show_warning_rates(out, summary);
  show_rankings(out, summary);
  for (const Catch& caught : std::span(summary.catches).first(std::min(shown, summary.catches.size()))) {
    out.line().say("In ", Terminal::Cyan).line(describe(caught.commit));
    show_finding(out, caught.finding);
    if (caught.outcome != Fate::Unconfirmed) {
      out.say(caught.outcome == Fate::SameEdit ? "  later given that edit by " : "  later fixed by ",
              Terminal::Green)
          .line(describe(caught.confirmation));
    }
  }
}

}  // namespace dejabug
