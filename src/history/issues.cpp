#include "history/issues.h"

#include <absl/time/time.h>

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/pattern.h"
#include "base/table.h"
#include "base/text.h"

namespace dejabug {
namespace {

// One issue as its export spells it.
struct Fields {
  std::string key;
  std::string type;
  std::string resolution;
  std::string created;
};

IssueKey parse_key(std::string_view text) {
  static const Pattern pattern(R"(^(?:([A-Za-z][A-Za-z0-9_]*)-|#?)(\d{1,12})$)");
  IssueKey key;
  if (!RE2::PartialMatch(std::string(text), pattern, &key.first, &key.second))
    throw Error("'{}' is not an issue key", text);
  key.first = key.first.empty() ? "#" : upper_case(key.first);
  return key;
}

const Pattern& numeric_date() {
  static const Pattern pattern(R"(^(\d\d?)[-/.](\d\d?)[-/.](?:20)?(\d\d)\b)");
  return pattern;
}

// How to rewrite dates such as 05/06/2024, where a day past the 12th anywhere in the column tells their
// order. Otherwise empty.
std::string_view numeric_order(const std::vector<std::string>& dates) {
  bool day_first = false;
  bool month_first = false;
  for (const std::string& date : dates) {
    int first = 0;
    int second = 0;
    RE2::PartialMatch(date, numeric_date(), &first, &second);
    day_first |= first > 12;
    month_first |= second > 12;
  }
  return day_first == month_first ? "" : day_first ? R"(20\3-\2-\1)" : R"(20\3-\1-\2)";
}

int64_t parse_time(const std::string& written, std::string_view order) {
  if (written.empty()) return 0;
  static const Pattern short_year(R"(^(\d\d?[-/ ][A-Za-z]{3}[-/ ])(\d\d)\b)");
  static const Pattern separator(R"(^(\d\d?)[- ]([A-Za-z]+)[- ])");
  std::string text = written;
  if (!order.empty()) RE2::Replace(&text, numeric_date(), std::string(order));
  const bool is_ambiguous = numeric_date().found_in(text);
  RE2::Replace(&text, short_year, R"(\120\2)");
  RE2::Replace(&text, separator, R"(\1/\2/)");
  for (const std::string_view day : {"%Y-%m-%d", "%Y/%m/%d", "%d/%b/%Y", "%b %d, %Y", "%a, %d %b %Y"}) {
    for (const std::string_view hour : {"T%H:%M:%E*S%Ez", "T%H:%M:%E*S", "T%H:%M", " %H:%M:%E*S %Ez",
                                        " %H:%M:%E*S", " %H:%M", " %I:%M %p", " %I:%M:%S %p", ""}) {
      absl::Time time;
      if (absl::ParseTime(fmt::format("{}{}", day, hour), text, &time, nullptr) && !is_ambiguous)
        return absl::ToUnixSeconds(time);
    }
  }
  throw Error("the column Created has '{}', which is {}; write dates as 2002-05-20 or 20/May/02", written,
              is_ambiguous ? "ambiguous between day and month" : "not a date");
}

void add_issue(Issues& issues, const Fields& fields, std::string_view date_order = "") {
  static const Pattern bug(R"((?i)(?:^|[^a-z])(?:bugs?|defect|regression|crash)(?:$|[^a-z]))");
  static const Pattern not_bug(R"((?i)not[- _]?(?:a[- _])?bug|wontfix|duplicate|invalid)");
  static const Pattern fixed(R"((?i)^(?:fixed|done|resolved|closed|completed?)\.?$)");
  issues[parse_key(fields.key)] = {
      bug.found_in(fields.type) && !not_bug.found_in(fields.type) && fixed.found_in(fields.resolution),
      parse_time(fields.created, date_order)};
}

Issues from_csv(std::string_view text) {
  const Table table(text, {"issuekey", "key"});
  const size_t key = table.column({"issuekey", "key"}, "Issue key");
  const size_t type = table.column({"issuetype", "type"}, "Issue Type");
  const size_t resolution = table.column({"resolution", "status"}, "Resolution");
  const size_t created = table.find_column({"created", "createdat"}, "Created");
  std::vector<std::string> dates;
  table.for_each_row([&](const Table::Row& row) { dates.push_back(row[created]); });
  const std::string_view date_order = numeric_order(dates);
  Issues issues;
  table.for_each_row([&](const Table::Row& row) {
    add_issue(issues, {row[key], row[type], row[resolution], row[created]}, date_order);
  });
  return issues;
}

// A string, an object's name, or those of a list.
std::string text_of(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number()) return value.dump();
  if (value.is_object())
    return value.contains("name") && value["name"].is_string() ? text_of(value["name"]) : "";
  std::string names;
  for (const Json& element : value) names += element.is_array() ? "" : text_of(element) + ",";
  return names;
}

std::string field(const Json& object, const char* name) {
  return object.contains(name) ? text_of(object[name]) : "";
}

Fields fields_of(const Json& issue) {
  if (issue.contains("key") && issue.contains("fields")) {
    const Json& fields = issue["fields"];
    if (!fields.contains("issuetype") || !fields.contains("resolution"))
      throw Error("it lacks the field issuetype or resolution");
    return {field(issue, "key"), field(fields, "issuetype"), field(fields, "resolution"),
            field(fields, "created")};
  }
  if (!issue.contains("number") || !(issue.contains("labels") || issue.contains("issueType")) ||
      !(issue.contains("state") || issue.contains("stateReason"))) {
    throw Error(
        "it is neither Jira's form nor that of gh issue list --state all --json "
        "number,labels,state,stateReason,createdAt");
  }
  const std::string reason = field(issue, "stateReason");
  return {field(issue, "number"), field(issue, "labels") + field(issue, "issueType"),
          reason.empty() ? field(issue, "state") : reason, field(issue, "createdAt")};
}

Issues from_json(std::string_view text) {
  const Json document = parse_json(text);
  const Json& list = document.contains("issues") ? document["issues"] : document;
  if (!list.is_array()) throw Error("expected a list of issues");
  Issues issues;
  for (size_t index = 0; index < list.size(); ++index) {
    in_context(fmt::format("issue {} of the list", index + 1),
               [&] { add_issue(issues, fields_of(list[index])); });
  }
  return issues;
}

}  // namespace

Issues parse_issues(std::string_view text, std::string_view source) {
  const bool is_json = trim(text).starts_with('[') || trim(text).starts_with('{');
  return in_context(source, [&] { return is_json ? from_json(text) : from_csv(text); });
}

std::string format_issues(const Issues& issues) {
  std::string text = "Issue key,Issue Type,Resolution,Created\n";
  for (const auto& [key, issue] : issues) {
    text += fmt::format("{}{}{},{},{}\n", key.first, key.first == "#" ? "" : "-", key.second,
                        issue.fixed_bug ? "Bug,Fixed" : "Other,",
                        issue.created == 0 ? "" : format_time(issue.created, "%Y-%m-%dT%H:%M:%SZ"));
  }
  return text;
}

}  // namespace dejabug
