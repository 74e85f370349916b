#include "report/review_json.h"

#include <cmath>

#include "base/text.h"
#include "baseline/findings.h"
#include "report/file_edit.h"
#include "report/wording.h"

namespace dejabug {
namespace {

Json past_json(const PastFix& change) {
  Json json = {{"commit", change.commit.id}};
  if (!change.repository.empty()) json["repository"] = change.repository;
  if (!change.commit.message.empty())
    json.update({{"subject", change.commit.subject()}, {"date", format_time(change.commit.author_time)}});
  if (change.after)
    json.update(
        lines_json(change.path, change.after->name, change.after.start_line, change.after.end_line()));
  return json;
}

Json copy_json(const Place& copy) {
  Json json = lines_json(copy.path, copy.function->name, copy.function.start_line, copy.function.end_line());
  json.update({{"edit_start_line", copy.start_line}, {"edit_end_line", copy.end_line}});
  json.update(suggestion_json(copy));
  return json;
}

Json finding_json(const Finding& finding) {
  const Place& place = finding.place;
  Json json = {{"id", id_of(finding, Rank::Finding)},
               {"kind", finding.kind_name()},
               {"level", finding.is_warning() ? "warning" : "note"}};
  json.update(lines_json(place.path, place.function->name, place.start_line, place.end_line));
  json.update({{"message", headline(finding)}, {"confidence", rounded(finding.confidence)}});
  if (finding.fix) json["fix"] = past_json(*finding.fix);
  if (finding.inducing) json["inducing"] = past_json(*finding.inducing);
  json.update(suggestion_json(place));
  json["reasons"] = finding.reasons;
  for (const Place& copy : finding.copies) json["copies"].push_back(copy_json(copy));
  return json;
}

Json lead_json(const Finding& lead) {
  const Place& place = lead.place_to_look();
  Json json = {{"id", id_of(lead, Rank::Lead)}, {"kind", lead.kind_name()}};
  json.update(lines_json(place.path, place.function->name, place.start_line, place.end_line));
  json.update(
      {{"message", question(lead)}, {"confidence", rounded(lead.confidence)}, {"reasons", lead.reasons}});
  if (lead.fix) json["fix"] = past_json(*lead.fix);
  if (lead.kind == Finding::MissedCopy)
    json["edit"] =
        lines_json(lead.place.path, lead.place.function->name, lead.place.start_line, lead.place.end_line);
  return json;
}

}  // namespace

Json lines_json(const std::string& path, const std::string& function, uint32_t start_line,
                uint32_t end_line) {
  return {{"path", path}, {"function", function}, {"start_line", start_line}, {"end_line", end_line}};
}

double rounded(double value) {
  return std::round(value * 1e6) / 1e6;
}

Json to_json(const std::vector<Skipped>& skipped) {
  Json list = Json::array();
  for (const Skipped& entry : skipped) list.push_back({{"path", entry.path}, {"reason", entry.reason}});
  return list;
}

Json to_json(const LeftOut& left_out) {
  return {{"tests", left_out[FileKind::Test]},
          {"generated", left_out[FileKind::Generated]},
          {"vendored", left_out[FileKind::Vendored]},
          {"excluded", left_out[FileKind::Excluded]},
          {"other_languages", left_out[FileKind::OtherLanguage]}};
}

Json to_json(const Report& report) {
  Json functions = Json::array();
  for (const ChangedFunction& function : report.functions) {
    Json& json = functions.emplace_back(
        lines_json(function.path, function.name, function.start_line, function.end_line));
    json["added_lines"] = function.added_lines;
    json["risk"] = rounded(function.risk);
  }
  Json findings = Json::array();
  for (const Finding& finding : report.findings) findings.push_back(finding_json(finding));
  Json leads = Json::array();
  for (const Finding& lead : report.leads) leads.push_back(lead_json(lead));
  return {{"commit", report.commit ? Json(*report.commit) : Json()},
          {"risk", rounded(report.risk)},
          {"functions", std::move(functions)},
          {"findings", std::move(findings)},
          {"leads", std::move(leads)},
          {"skipped", to_json(report.skipped)},
          {"left_out", to_json(report.left_out)},
          {"notices", report.notices},
          {"ignored", report.ignored},
          {"history", {{"commits", report.known_commits}, {"fixes", report.known_fixes}}}};
}

}  // namespace dejabug
