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

// Throws Error, saying what the text is instead.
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
  throw Error("'{}' is {}", written, is_ambiguous ? "ambiguous between day and month" : "not a date");
}

Issue::Kind kind_of(const Fields& fields) {
  static const Pattern bug(R"((?i)(?:^|[^a-z])(?:bugs?|defect|regression|crash)(?:$|[^a-z]))");
  static const Pattern denied(
      R"((?i)not[- _]?(?:an?[- _])?(?:bug|problem|issue)|invalid|as[- _](?:designed|intended))");
  static const Pattern dropped(R"((?i)won.?t[- _]?fix|duplicate)");
  static const Pattern other_work(
      R"((?i)(?:^|[^a-z])(?:features?|enhancements?|improvements?|story|epic|wish|proposal|question|documentation|refactor\w*|chore)(?:$|[^a-z])|(?:^|,)task(?:$|,))");
  static const Pattern done(R"((?i)^(?:fixed|done|resolved|closed|completed?|implemented|delivered)\.?$)");
  // The form in which `format_issues` keeps it.
  if (fields.type == "Other" && fields.resolution.empty()) return Issue::NoBug;
  if (denied.found_in(fields.resolution)) return Issue::NoBug;
  if (!done.found_in(fields.resolution) || dropped.found_in(fields.type)) return Issue::Unknown;
  if (denied.found_in(fields.type)) return Issue::NoBug;
  if (bug.found_in(fields.type)) return Issue::FixedBug;
  return other_work.found_in(fields.type) ? Issue::NoBug : Issue::Unknown;
}

// The issues of one export, and what was wrong with it.
struct Export {
  Issues issues;
  std::vector<std::string> notices;
  size_t bad_dates = 0;
  std::string first_bad_date;

  void add(const Fields& fields, std::string_view date_order = "") {
    Issue& issue = issues[parse_key(fields.key)] = {kind_of(fields)};
    try {
      issue.created = parse_time(fields.created, date_order);
    } catch (const Error& error) {
      if (bad_dates++ == 0) first_bad_date = fmt::format("for {}, {}", fields.key, error.what());
    }
  }
};

Export from_csv(std::string_view text) {
  const Table table(text, {"issuekey", "key"});
  const size_t key = table.column({"issuekey", "key"}, "Issue key");
  const size_t type = table.column({"issuetype", "type"}, "Issue Type");
  const size_t resolution = table.column({"resolution", "status"}, "Resolution");
  Export result;
  size_t created = Table::kNoColumn;
  try {
    created = table.find_column({"created", "createdat"}, "Created");
  } catch (const Error& error) {
    result.notices.push_back(fmt::format("its dates were left out: {}", error.what()));
  }
  std::vector<std::string> dates;
  table.for_each_row([&](const Table::Row& row) { dates.push_back(row[created]); });
  const std::string_view date_order = numeric_order(dates);
  table.for_each_row([&](const Table::Row& row) {
    result.add({row[key], row[type], row[resolution], row[created]}, date_order);
  });
  return result;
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

using Spellings = std::initializer_list<const char*>;

bool has_field(const Json& object, Spellings names) {
  return std::ranges::any_of(names, [&](const char* name) { return object.contains(name); });
}

std::string field(const Json& object, Spellings names) {
  for (const char* name : names) {
    if (std::string text = object.contains(name) ? text_of(object[name]) : ""; !text.empty()) return text;
  }
  return "";
}

Fields fields_of(const Json& issue) {
  if (issue.contains("key") && issue.contains("fields")) {
    const Json& fields = issue["fields"];
    if (!has_field(fields, {"issuetype", "issueType"}) || !fields.contains("resolution"))
      throw Error("it lacks the field issuetype or resolution");
    return {field(issue, {"key"}), field(fields, {"issuetype", "issueType"}), field(fields, {"resolution"}),
            field(fields, {"created"})};
  }
  if (!issue.contains("number") || !has_field(issue, {"labels", "issueType"}) ||
      !has_field(issue, {"state", "stateReason"})) {
    throw Error("it is neither Jira's form nor that of gh issue list --json number,labels,state,createdAt");
  }
  return {field(issue, {"number"}), field(issue, {"labels"}) + field(issue, {"issueType", "type"}),
          field(issue, {"stateReason", "state_reason", "state"}), field(issue, {"createdAt", "created_at"})};
}

// Jira answers a search a page at a time.
bool is_one_page_of_several(const Json& document, size_t listed) {
  if (!document.is_object()) return false;
  const Json total = document.value("total", Json());
  return (total.is_number() && total > listed) || document.value("isLast", Json()) == false ||
         document.value("nextPageToken", Json()).is_string();
}

Export from_json(std::string_view text) {
  const Json document = parse_json(text);
  const Json& list = document.contains("issues") ? document["issues"] : document;
  if (!list.is_array()) throw Error("expected a list of issues");
  Export result;
  for (size_t index = 0; index < list.size(); ++index)
    in_context(fmt::format("issue {} of the list", index + 1), [&] { result.add(fields_of(list[index])); });
  if (is_one_page_of_several(document, list.size())) {
    result.notices.push_back(
        fmt::format("it is incomplete, one page with {} of {} issues; import the other pages too",
                    list.size(), document.contains("total") ? field(document, {"total"}) : "more"));
  }
  return result;
}

}  // namespace

Issues parse_issues(std::string_view text, std::string_view source, std::vector<std::string>& notices) {
  const bool is_json = trim(text).starts_with('[') || trim(text).starts_with('{');
  Export result = in_context(source, [&] { return is_json ? from_json(text) : from_csv(text); });
  if (result.bad_dates > 0) {
    result.notices.push_back(
        fmt::format("left out {} of the column Created: {}; write dates as 2002-05-20 or 20/May/02",
                    counted(result.bad_dates, "date"), result.first_bad_date));
  }
  for (const std::string& remark : result.notices) notices.push_back(fmt::format("{}: {}", source, remark));
  return std::move(result.issues);
}

std::string format_issues(const Issues& issues) {
  constexpr std::array<std::string_view, 3> kColumns = {"Unknown,", "Bug,Fixed", "Other,"};
  std::string text = "Issue key,Issue Type,Resolution,Created\n";
  for (const auto& [key, issue] : issues) {
    text += fmt::format("{}{}{},{},{}\n", key.first, key.first == "#" ? "" : "-", key.second,
                        kColumns[issue.kind],
                        issue.created == 0 ? "" : format_time(issue.created, "%Y-%m-%dT%H:%M:%SZ"));
  }
  return text;
}

}  // namespace dejabug
