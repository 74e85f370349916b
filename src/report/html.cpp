#include "report/html.h"

#include <absl/strings/str_replace.h>

#include <ctime>
#include <map>

#include "base/json.h"
#include "base/text.h"
#include "report/review_json.h"
#include "report/review_text.h"
#include "report/wording.h"

namespace dejabug {

std::string_view page_style_file();
std::string_view page_elements_file();
std::string_view page_code_file();
std::string_view page_charts_file();
std::string_view page_list_file();

namespace {

Json location_json(const Location& at) {
  return {{"path", printable(at.path)},
          {"start", at.start_line},
          {"end", at.end_line},
          {"label", printable(at.label)}};
}

Json item_json(const Diagnostic& diagnostic) {
  Json item = {{"id", diagnostic.id.empty() ? diagnostic.fingerprint : diagnostic.id},
               {"tag", diagnostic.tag},
               {"patch", diagnostic.patch},
               {"why_no_patch", printable(diagnostic.why_no_patch)},
               {"message", printable(diagnostic.message)},
               {"details", Json::array()},
               {"places", Json::array({location_json(diagnostic.location)})},
               {"panels", Json::array()}};
  for (const std::string& detail : diagnostic.details) item["details"].push_back(printable(detail));
  for (const Location& other : diagnostic.related) item["places"].push_back(location_json(other));
  for (size_t place = 0; const std::string& text : diagnostic.texts) {
    Json& lines = item["places"][place++]["lines"] = Json::array();
    for (const ExcerptLine& line : tidy(whole_excerpt({text, 1}), SIZE_MAX - 1))
      lines.push_back(printable(line.text));
  }
  for (const Panel& panel : diagnostic.panels) {
    Json rows = Json::array();
    for (const Panel::Row& row : panel.rows)
      rows.push_back({std::string(1, row.mark), row.old_number, row.new_number, row.text});
    item["panels"].push_back(
        {{"title", printable(panel.title)}, {"split", panel.side_by_side}, {"rows", std::move(rows)}});
  }
  return item;
}

std::string render(const Page& page, const std::string& origin, Json data) {
  std::string summary = page.summary;
  for (const std::string& remark : page.notices) summary += fmt::format(" Note: {}.", printable(remark));
  data.update({{"title", page.title()},
               {"origin", printable(origin)},
               {"summary", summary},
               {"skipped", to_json(page.skipped)},
               {"items", Json::array()}});
  for (const Diagnostic& diagnostic : page.diagnostics) data["items"].push_back(item_json(diagnostic));
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{}</title>
<style>{}</style>
<body>
<noscript>This report needs JavaScript.</noscript>
<script id="data" type="application/json">{}</script>
<script>{}{}{}{}</script>
)",
                     page.title(), page_style_file(), absl::StrReplaceAll(to_text(data), {{"<", "\\u003c"}}),
                     page_elements_file(), page_code_file(), page_charts_file(), page_list_file());
}

Json lift_curve(const std::vector<Scored>& scored) {
  constexpr int kSteps = 50;
  const Ranking ranking(scored);
  Json points = Json::array();
  for (int step = 0; step <= kSteps && ranking.positives() > 0; ++step)
    points.push_back(rounded(ranking.recall_at(static_cast<double>(step) / kSteps)));
  return points;
}

}  // namespace

std::string origin_of(Repository* repository, const std::optional<std::string>& commit) {
  const std::string today = format_time(std::time(nullptr));
  if (repository == nullptr)
    return fmt::format("{}, outside git, on {}", std::filesystem::current_path().filename().string(), today);
  const std::optional<std::string> id = commit ? commit : repository->find_commit("HEAD");
  if (!id) return fmt::format("{}, before its first commit, on {}", repository->name(), today);
  const std::string described = describe(repository->describe_commits({*id}).at(0));
  return commit ? fmt::format("{}, at {}", repository->name(), described)
                : fmt::format("{}, as it was on {}, on top of {}", repository->name(), today, described);
}

std::string to_html(const Page& page, const std::string& origin) {
  return render(page, origin, Json::object());
}

std::string to_html(const Page& page, const std::string& origin, const Corpus& corpus, const Clones& clones) {
  std::vector<uint32_t> duplicated(corpus.functions.size());
  for (const CloneGroup& group : clones.groups) {
    for (const Fragment& member : group.members)
      duplicated[member.function] =
          std::max(duplicated[member.function], member.end_line - member.start_line + 1);
  }
  std::map<std::string, std::array<size_t, 2>> folders;
  for (size_t i = 0; i < duplicated.size(); ++i) {
    const auto& [file, print] = corpus.functions[i];
    if (print.facts.nested != 0 || (clones.hides_tests && corpus.files[file].in_tests)) continue;
    const std::string& path = corpus.files[file].path;
    std::array<size_t, 2>& lines = folders[printable(path.substr(0, path.rfind('/') + 1))];
    lines = {lines[0] + print.facts.end_line - print.facts.start_line + 1, lines[1] + duplicated[i]};
  }
  Json list = Json::array();
  for (const auto& [folder, lines] : folders)
    list.push_back({{"path", folder}, {"lines", lines[0]}, {"duplicated", lines[1]}});
  return render(page, origin, {{"folders", std::move(list)}});
}

std::string to_html(const ReplaySummary& summary, Sources& sources, const std::string& origin) {
  Page page{"replay", fmt::format("{} {}", confirmed_share(summary), warning_rate(summary))};
  const auto [earliest, latest] = summary.code_commit_times.empty()
                                      ? std::ranges::minmax({int64_t{0}})
                                      : std::ranges::minmax(summary.code_commit_times);
  const char* period = latest - earliest > int64_t{4} * 365 * 86'400 ? "%Y" : "%Y-%m";
  std::map<std::string, std::array<size_t, 3>> timeline;
  for (const int64_t time : summary.code_commit_times) ++timeline[format_time(time, period)][0];
  for (const Catch& caught : summary.catches) {
    Diagnostic& diagnostic = page.diagnostics.emplace_back(
        diagnostics_of({.findings = {caught.finding}}, sources, Audience::Browser).front());
    diagnostic.id += "-" + short_id(caught.commit.id);
    diagnostic.details.insert(diagnostic.details.begin(), "in " + describe(caught.commit));
    ++timeline[format_time(caught.commit.time, period)][1];
    if (caught.outcome == Fate::Unconfirmed) continue;
    const bool is_confirmed = caught.outcome == Fate::SameEdit;
    diagnostic.details.push_back(
        (is_confirmed ? "confirmed by the same edit in " : "later fixed in another way by ") +
        describe(caught.confirmation));
    if (!is_confirmed) continue;
    diagnostic.tag += ", confirmed";
    ++timeline[format_time(caught.commit.time, period)][2];
  }
  return render(
      page, origin,
      {{"timeline", timeline},
       {"lift",
        {{"risk", lift_curve(summary.by_risk)}, {"added lines", lift_curve(summary.by_added_lines)}}}});
}

}  // namespace dejabug
