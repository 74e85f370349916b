#include <absl/strings/str_replace.h>

#include "base/json.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/uri.h"
#include "baseline/fixes.h"
#include "report/formats.h"

namespace dejabug {
namespace {

// GitHub rejects a whole file that passes either.
constexpr size_t kMaxResults = 25'000;
constexpr size_t kMaxLocations = 1'000;

struct Rule {
  const char* id;
  const char* summary;
  const char* description;
  const char* help;
};

constexpr std::array<Rule, 6> kRules = {{
    {"known-bug", "This code was removed by an earlier fix.",
     "An earlier commit fixed a bug in code like this, and this code is on the side before the fix.",
     "Read the fix that the message names, and make the same edit if it applies here."},
    {"missed-copy", "A function is edited, and a clone of it still has the old code.",
     "The change edits a function, and leaves the same code unedited in a copy of that function.",
     "Look at each related location, and make the same edit where the copy needs it."},
    {"missing-fix", "This code lacks a fix that upstream has.",
     "Upstream fixed the code that this was branched or copied from, and this is on the side before the fix.",
     "Port the commit that the message names."},
    {"risk", "Of the changed functions, review this one first.",
     "Changes of this size and history needed a later fix more often than the others.",
     "No particular fault was found. Review the function with more care."},
    {"resembles-bug", "A change that induced a bug is among this function's nearest neighbours.",
     "By a tree kernel, the function is close to one that a later commit had to fix.",
     "Compare the function with the past change and its fix."},
    {"clone", "This code is duplicated.",
     "The same or similar code stands in several places, so a fix to one may miss the others.",
     "Merge the copies, which are the related locations, into one function."},
}};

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
                 {"partialFingerprints", {{"dejabug/v2", diagnostic.fingerprint}}}};
  const size_t listed = std::min(diagnostic.related.size(), kMaxLocations - 1);
  for (size_t id = 0; const Location& other : std::span(diagnostic.related).first(listed)) {
    result["relatedLocations"].push_back(location_of(other));
    result["relatedLocations"].back()["id"] = ++id;
  }
  if (!diagnostic.edits.empty()) result["fixes"] = Json::array({fix_of(diagnostic.edits)});
  return result;
}

Json rules() {
  Json list = Json::array();
  for (const Rule& rule : kRules) {
    list.push_back(
        {{"id", rule.id},
         {"shortDescription", message(rule.summary)},
         {"fullDescription", message(rule.description)},
         {"help", message(fmt::format("{} To accept it, {}.", rule.help,
                                      rule.id == kMissingFixKind ? "run dejabug missing with --write-baseline"
                                                                 : "write a dejabug:ignore comment"))}});
  }
  return list;
}

}  // namespace

std::string to_sarif(const Page& page) {
  Json results = Json::array();
  const size_t listed = std::min(page.diagnostics.size(), kMaxResults);
  for (const Diagnostic& diagnostic : std::span(page.diagnostics).first(listed))
    results.push_back(result_of(diagnostic));
  Json notifications = Json::array();
  const auto notify = [&](const std::string& text) {
    notifications.push_back({{"level", "note"}, {"message", message(text)}});
  };
  std::ranges::for_each(page.notices, notify);
  for (const Skipped& skipped : page.skipped)
    notify(fmt::format("Skipped {}: {}", skipped.path, skipped.reason));
  const size_t crowded = std::ranges::count_if(page.diagnostics, [](const Diagnostic& diagnostic) {
    return diagnostic.related.size() >= kMaxLocations;
  });
  if (listed < page.diagnostics.size() || crowded > 0) {
    const std::string cut = fmt::format(
        "to stay within GitHub's limits, this SARIF leaves out {}, and some locations of {}; --format json "
        "has all",
        counted(page.diagnostics.size() - listed, "result"), crowded);
    notify(cut);
    notice(cut);
  }
  // GitHub takes what stands before the last slash as the category. An upload replaces the alerts of its own.
  const std::string category = fmt::format("dejabug/{}/", absl::StrReplaceAll(page.command, {{" --", "-"}}));
  Json run = {{"tool", {{"driver", {{"name", "dejabug"}, {"version", DEJABUG_VERSION}, {"rules", rules()}}}}},
              {"automationDetails", {{"id", category}}},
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
