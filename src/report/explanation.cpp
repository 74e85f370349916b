#include "report/explanation.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "judge/judge.h"
#include "report/review_json.h"
#include "report/wording.h"

namespace dejabug {
namespace {

constexpr size_t kShownClues = 6;

constexpr std::array<std::string_view, 7> kFateNames = {"warning",   "lead",    "unlikely", "outranked",
                                                        "withdrawn", "ignored", "accepted"};
constexpr std::array<std::string_view, 7> kFateWords = {"a warning",
                                                        "a lead",
                                                        "too unlikely to show",
                                                        "not shown, as likelier ones come first",
                                                        "not shown, as the fix was taken back",
                                                        "silenced by an ignore comment or paths.exclude",
                                                        "accepted in the baseline"};

Rank rank_of(const Weighed& weighed) {
  return weighed.fate == Weighed::Warning ? Rank::Finding : Rank::Lead;
}

std::string as_text(const Excerpt& excerpt) {
  constexpr size_t kMostLines = 30;
  constexpr size_t kMostColumns = 160;
  std::string text;
  for (const ExcerptLine& line : tidy(excerpt, kMostLines)) {
    text += line.mark == ExcerptLine::Gap
                ? "...\n"
                : fmt::format("{} {} {}\n", line.new_number != 0 ? line.new_number : line.old_number,
                              static_cast<char>(line.mark), printable(line.text.substr(0, kMostColumns)));
  }
  return text;
}

Excerpt edit_of(const Finding& finding, uint32_t context) {
  return finding.fix ? diff_excerpt(finding.fix->before, finding.fix->after, context)
                     : diff_excerpt(finding.before, finding.place.function, context);
}

std::vector<std::pair<Clue::Id, double>> weightiest(const Evidence& evidence) {
  std::vector<std::pair<Clue::Id, double>> clues = Judge::shipped().weightiest(evidence);
  clues.resize(std::min(clues.size(), kShownClues));
  return clues;
}

void show_candidate(Terminal& out, const Weighed& weighed) {
  constexpr size_t kEditLines = 8;
  const Finding& finding = weighed.finding;
  const Place& place = finding.place_to_look();
  out.line().say(fmt::format("{:.0f}% ", 100 * finding.confidence), Terminal::Bold);
  out.say(fmt::format("{}{}: ", weighed.is_of_audit && weighed.fate <= Weighed::Lead ? "in an audit, " : "",
                      kFateWords[weighed.fate]),
          weighed.fate == Weighed::Warning ? Terminal::Yellow : Terminal::Cyan);
  out.line(fmt::format("{} may need the edit {} [{}]", position_of(place),
                       finding.fix
                           ? fmt::format("of {} in {}", describe(*finding.fix), finding.fix->after->name)
                           : "at " + position_of(finding.place),
                       finding.kind_name()));
  out.show(tidy(place_excerpt(place, 0), 2));
  out.line("  the edit:", Terminal::Dim).show(tidy(edit_of(finding, 0), kEditLines));
  if (!finding.reasons.empty())
    out.say("  for: ", Terminal::Green).line(fmt::format("{}", fmt::join(finding.reasons, "; ")));
  if (const std::vector<std::string> doubts = Judge::shipped().doubts(*finding.evidence); !doubts.empty())
    out.say("  against: ", Terminal::Red).line(fmt::format("{}", fmt::join(doubts, "; ")));
  std::vector<std::string> clues;
  for (const auto& [clue, effect] : weightiest(*finding.evidence))
    clues.push_back(fmt::format("{} {:.3g} ({:+.2f})", kClues[clue].name, (*finding.evidence)[clue], effect));
  out.line(fmt::format("  clues, with their log-odds: {}", fmt::join(clues, ", ")), Terminal::Dim);
}

std::string summary_of(const Explanation& explanation) {
  if (!explanation.function) return fmt::format("{} gets no warning there.", explanation.path);
  return fmt::format(
      "{}:{} is in {}, which is {}.", explanation.path, explanation.line, explanation.function->name,
      explanation.is_changed ? "being edited" : "not being edited, so a check can name it only as a copy");
}

}  // namespace

void show_explanation(Terminal& out, const Explanation& explanation, size_t limit) {
  out.line(summary_of(explanation), Terminal::Bold);
  for (const std::string& obstacle : explanation.obstacles) out.line("  " + obstacle, Terminal::Yellow);
  if (!explanation.function) return;
  for (const Finding& finding : explanation.others)
    out.line()
        .say(position_of(finding.place) + ": ", Terminal::Bold)
        .line(finding.fix ? fmt::format("{}: {}", headline(finding), describe(*finding.fix))
                          : headline(finding));
  const std::span<const Weighed> candidates = explanation.candidates;
  for (const Weighed& weighed : candidates.first(std::min(candidates.size(), limit)))
    show_candidate(out, weighed);
  if (candidates.size() > limit)
    out.line().line(fmt::format("{} less likely; --limit shows more.",
                                counted(candidates.size() - limit, "other is", "others are")),
                    Terminal::Dim);
  if (candidates.empty() && explanation.others.empty() && explanation.obstacles.empty())
    out.line().line(
        "There is no candidate: it has the old code of no past fix and of no edit in the change, and no "
        "other place has the old code of an edit to it.");
  out.line().line(explanation.fixes.empty()
                      ? fmt::format("No past fix edited {}.", explanation.function->name)
                      : fmt::format("Past fixes to {}:", explanation.function->name),
                  Terminal::Bold);
  for (const Explanation::Fix& fix : explanation.fixes)
    out.line(fmt::format("  {}{}", describe(fix.code), fix.was_reverted ? ", later taken back" : ""));
}

Json candidate_json(const Finding& finding, Rank rank) {
  constexpr uint32_t kContextLines = 6;
  const Place& place = finding.place_to_look();
  Json json = {{"id", id_of(finding, rank)},
               {"kind", finding.kind_name()},
               {"confidence", rounded(finding.confidence)}};
  json.update(lines_json(place.path, place.function->name, place.start_line, place.end_line));
  json["code"] = as_text(place_excerpt(place, kContextLines));
  if (finding.fix)
    json["fix"] = {{"commit", finding.fix->commit.id},
                   {"subject", finding.fix->commit.subject().substr(0, 200)}};
  const PlacedFunction& edited = finding.fix ? finding.fix->after : finding.place.function;
  if (finding.fix ? finding.fix->before : finding.before)
    json["edit"] = {{"path", finding.fix ? finding.fix->path : finding.place.path},
                    {"function", edited->name},
                    {"diff", as_text(edit_of(finding, 3))}};
  if (place.suggestion)
    json["suggested_diff"] =
        as_text(diff_excerpt(place.function, {place.suggestion->text, place.function.start_line}, 1));
  json["reasons"] = finding.reasons;
  if (!finding.evidence) return json;
  json["doubts"] = Judge::shipped().doubts(*finding.evidence);
  for (const auto& [clue, effect] : weightiest(*finding.evidence))
    json["clues"][kClues[clue].name] = {{"value", rounded((*finding.evidence)[clue])},
                                        {"log_odds", std::round(100 * effect) / 100}};
  return json;
}

Json to_json(const Explanation& explanation) {
  Json json = {{"path", explanation.path},
               {"line", explanation.line},
               {"function", explanation.function ? Json(explanation.function->name) : Json()},
               {"changed", explanation.is_changed},
               {"obstacles", explanation.obstacles},
               {"fixes", Json::array()},
               {"candidates", Json::array()}};
  for (const Explanation::Fix& fix : explanation.fixes) {
    const CommitInfo& commit = fix.code.commit;
    json["fixes"].push_back({{"commit", commit.id},
                             {"subject", commit.subject().substr(0, 200)},
                             {"date", format_time(commit.author_time)},
                             {"reverted", fix.was_reverted}});
  }
  for (const Finding& finding : explanation.others) {
    json["candidates"].push_back(candidate_json(finding, Rank::Finding));
    json["candidates"].back().update({{"outcome", "undoes a fix"}, {"by", "check"}});
  }
  for (const Weighed& weighed : explanation.candidates) {
    json["candidates"].push_back(candidate_json(weighed.finding, rank_of(weighed)));
    json["candidates"].back().update(
        {{"outcome", kFateNames[weighed.fate]}, {"by", weighed.is_of_audit ? "audit" : "check"}});
  }
  return json;
}

}  // namespace dejabug
