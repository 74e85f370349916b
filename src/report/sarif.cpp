#include <absl/strings/str_replace.h>

#include "base/json.h"
#include "base/uri.h"
#include "report/formats.h"

namespace dejabug {
namespace {

// In a message, brackets make links and braces placeholders.
Json message(const std::string& text) {
  return {{"text", absl::StrReplaceAll(
                       text, {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}})}};
}

Json artifact(const std::string& path) {
  return {{"uri", encode_path(path)}, {"uriBaseId", "%SRCROOT%"}};
}

Json location_of(const Location& at) {
  return {{"physicalLocation",
           {{"artifactLocation", artifact(at.path)},
            {"region", {{"startLine", at.start_line}, {"endLine", at.end_line}}}}},
          {"message", message(at.label)}};
}

Json fix_of(const std::vector<LineEdit>& edits) {
  Json changes = Json::object();
  for (const LineEdit& edit : edits) {
    changes[edit.path]["artifactLocation"] = artifact(edit.path);
    changes[edit.path]["replacements"].push_back({{"deletedRegion",
                                                   {{"startLine", edit.lines.begin + 1},
                                                    {"startColumn", 1},
                                                    {"endLine", edit.lines.end + 1},
                                                    {"endColumn", 1}}},
                                                  {"insertedContent", {{"text", edit.text}}}});
  }
  return {{"description", message("Make the same edit")},
          {"artifactChanges", Json::array_t(changes.begin(), changes.end())}};
}

Json result_of(const Diagnostic& diagnostic) {
  Json result = {{"ruleId", diagnostic.rule},
                 {"level", diagnostic.is_warning ? "warning" : "note"},
                 {"message", message(diagnostic.full_message())},
                 {"locations", Json::array({location_of(diagnostic.location)})},
                 {"partialFingerprints", {{"dejabug/v1", diagnostic.fingerprint}}}};
  for (size_t id = 0; const Location& other : diagnostic.related) {
    result["relatedLocations"].push_back(location_of(other));
    result["relatedLocations"].back()["id"] = ++id;
  }
  if (!diagnostic.edits.empty()) result["fixes"] = Json::array({fix_of(diagnostic.edits)});
  return result;
}

Json rules() {
  Json list = Json::array();
  for (const auto& [id, text] :
       {std::pair("known-bug", "This code was removed by an earlier fix."),
        {"missed-copy", "A function is edited, and a clone of it still has the old code."},
        {"risk", "Of the changed functions, review this one first."},
        {"resembles-bug", "A change that induced a bug is among this function's nearest neighbours."},
        {"clone", "This code is duplicated."}}) {
    list.push_back({{"id", id}, {"shortDescription", message(text)}});
  }
  return list;
}

}  // namespace

std::string to_sarif(const Page& page) {
  Json results = Json::array();
  for (const Diagnostic& diagnostic : page.diagnostics) results.push_back(result_of(diagnostic));
  Json notifications = Json::array();
  for (const Skipped& skipped : page.skipped) {
    notifications.push_back(
        {{"level", "note"},
         {"message", message(fmt::format("Skipped {}: {}", skipped.path, skipped.reason))}});
  }
  Json run = {{"tool", {{"driver", {{"name", "dejabug"}, {"version", DEJABUG_VERSION}, {"rules", rules()}}}}},
              {"invocations", Json::array({{{"executionSuccessful", true},
                                            {"toolExecutionNotifications", std::move(notifications)}}})},
              {"results", std::move(results)}};
  return to_text(
             {{"$schema",
               "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
              {"version", "2.1.0"},
              {"runs", Json::array({std::move(run)})}},
             2) +
         "\n";
}

}  // namespace dejabug
