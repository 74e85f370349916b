#include "report/missing_output.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/progress.h"
#include "base/text.h"
#include "baseline/fixes.h"
#include "report/patch.h"
#include "report/review_json.h"
#include "report/review_text.h"
#include "report/wording.h"
#include "upstream/backport.h"

namespace dejabug {
namespace {

constexpr size_t kNamedInALine = 3;

// The open ones before the others; among each, security fixes, then by status, then the newest.
std::vector<const FixVerdict*> most_urgent_first(const MissingFixes& fixes, Listing listing) {
  std::vector<const FixVerdict*> listed;
  for (const FixVerdict& verdict : fixes.verdicts()) {
    if (verdict.is_open() || listing == Listing::All || fixes.were_named()) listed.push_back(&verdict);
  }
  std::ranges::reverse(listed);
  std::ranges::stable_sort(listed, {}, [](const FixVerdict* verdict) {
    return std::tuple(!verdict->is_open(), !verdict->fix.is_for_security(), verdict->status);
  });
  return listed;
}

std::array<size_t, FixVerdict::kStatusNames.size()> counts_of(const MissingFixes& fixes) {
  std::array<size_t, FixVerdict::kStatusNames.size()> counts{};
  for (const FixVerdict& verdict : fixes.verdicts())
    counts[verdict.status] += static_cast<size_t>(!verdict.is_accepted);
  return counts;
}

std::string tally(const MissingFixes& fixes) {
  std::vector<std::string> parts;
  for (size_t status = 0; const size_t count : counts_of(fixes))
    parts.push_back(fmt::format("{} {}", count, FixVerdict::kStatusNames[status++]));
  if (const auto accepted = std::ranges::count_if(fixes.verdicts(), &FixVerdict::is_accepted); accepted > 0)
    parts.push_back(fmt::format("{} accepted in the baseline", accepted));
  return fmt::format("Judged {}: {}.", counted(fixes.verdicts().size(), "fix", "fixes"),
                     fmt::join(parts, ", "));
}

std::string comparison(const MissingFixes& fixes) {
  std::string text = "Examined " + fixes.examined().name();
  if (const std::optional<ClosestVersion>& closest = fixes.closest()) {
    text += fmt::format(". In {} it is closest to {}{} ({}), with {} of {} equal", fixes.upstream_name(),
                        closest->name.empty() ? "" : closest->name + ", ", short_id(closest->commit.id),
                        format_time(closest->commit.time), closest->equal_units,
                        counted(closest->units, "function"));
  }
  return text + ".";
}

// The subject, after the advisories that it does not name itself.
std::string title_of(const UpstreamFix& fix) {
  constexpr size_t kSubjectBytes = 100;
  const std::string_view subject = fix.commit.subject().substr(0, kSubjectBytes);
  std::string title;
  for (const std::string& id : fix.advisories)
    title += subject.find(id) == std::string_view::npos ? id + ": " : "";
  return fmt::format("{}{}{}", title, subject, subject.size() < fix.commit.subject().size() ? "..." : "");
}

template <class Items, class Name>
std::string first_few(const Items& items, size_t count, const Name& name) {
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(items.size(), count); ++i) names.push_back(name(items[i]));
  return fmt::format("{}{}", fmt::join(names, ", "),
                     items.size() > count ? fmt::format(" and {} more", items.size() - count) : "");
}

std::string position_of(const FixPlace& place) {
  return fmt::format("{}:{}", place.path, place.start_line);
}

void show_verdict(Terminal& out, const FixVerdict& verdict, bool in_full) {
  const Terminal::Style style = !verdict.is_open()    ? Terminal::Green
                                : verdict.is_lacked() ? Terminal::Red
                                                      : Terminal::Yellow;
  const CommitInfo& commit = verdict.fix.commit;
  out.say(fmt::format("{:<8} ", verdict.is_accepted ? "accepted" : verdict.status_name()), style);
  if (!commit.id.empty()) out.say(short_id(commit.id) + " ", Terminal::Dim);
  if (commit.author_time != 0) out.say(format_time(commit.author_time) + " ", Terminal::Dim);
  out.say(title_of(verdict.fix), verdict.fix.is_for_security() ? Terminal::Bold : Terminal::Plain);
  if (in_full) {
    out.line().line("  " + verdict.reason, Terminal::Dim);
    for (const FixPlace& place : verdict.places)
      out.line(fmt::format("  {}: {}{}", position_of(place), place.is_repeat ? "the same old code in " : "",
                           place.function));
    return;
  }
  if (!verdict.places.empty()) out.say("  " + first_few(verdict.places, 1, position_of), Terminal::Cyan);
  if (verdict.status != FixVerdict::Missing) out.say(fmt::format("  ({})", verdict.reason), Terminal::Dim);
  if (!verdict.depends_on.empty() && verdict.follows == nullptr) {
    out.say("  depends on " + first_few(verdict.depends_on, kNamedInALine,
                                        [](const CommitInfo& other) { return short_id(other.id); }),
            Terminal::Yellow);
  }
  out.line();
}

Json commit_json(const CommitInfo& commit) {
  return {{"commit", commit.id.empty() ? Json() : Json(commit.id)},
          {"subject", commit.subject()},
          {"date", commit.author_time == 0 ? Json() : Json(format_time(commit.author_time))}};
}

Json verdict_json(const FixVerdict& verdict) {
  Json json = commit_json(verdict.fix.commit);
  json.update({{"id", identity_of(verdict.fix)},
               {"status", verdict.status_name()},
               {"reason", verdict.reason},
               {"accepted", verdict.is_accepted},
               {"security", verdict.fix.is_for_security()},
               {"advisories", verdict.fix.advisories},
               {"places", Json::array()},
               {"depends_on", Json::array()},
               {"new_names", verdict.new_names}});
  for (const FixPlace& place : verdict.places) {
    json["places"].push_back(lines_json(place.path, place.function, place.start_line, place.end_line));
    if (place.is_repeat) json["places"].back()["repeat"] = true;
  }
  for (const CommitInfo& commit : verdict.depends_on) json["depends_on"].push_back(commit_json(commit));
  return json;
}

std::string patch_of(const Backport& backport, const MissingFixes& fixes) {
  std::string patch;
  for (const auto& [path, file] : backport.files())
    patch += file_patch(path, fixes.examined().bytes_of(path), file->source->text);
  return patch;
}

Diagnostic diagnostic_of(const FixVerdict& verdict) {
  constexpr size_t kMostPanels = 4;
  const UpstreamFix& fix = verdict.fix;
  Diagnostic diagnostic{
      .rule = std::string(kMissingFixKind),
      .tag = std::string(verdict.status_name()) + (fix.is_for_security() ? ", security" : ""),
      .is_warning = verdict.is_lacked(),
      .message = fmt::format("{}: {}{}{}", verdict.status_name(), short_id(fix.commit.id),
                             fix.commit.id.empty() ? "" : " ", title_of(fix)),
      .details = {verdict.reason},
      .id = identity_of(fix),
      .fingerprint = identity_of(fix)};
  for (const CommitInfo& commit : verdict.depends_on)
    diagnostic.details.push_back("depends on " + describe(commit));
  if (!verdict.new_names.empty())
    diagnostic.details.push_back(
        fmt::format("uses names that are not here: {}", fmt::join(verdict.new_names, ", ")));
  for (const FixPlace& place : verdict.places) {
    diagnostic.related.push_back({place.path, place.start_line, place.end_line, place.function});
    if (diagnostic.panels.size() == kMostPanels) continue;
    Excerpt excerpt = whole_excerpt({place.code, place.code_line});
    for (ExcerptLine& line : excerpt) {
      if (line.new_number >= place.start_line && line.new_number <= place.end_line)
        line.mark = ExcerptLine::Focus;
    }
    diagnostic.panels.emplace_back(fmt::format("Here, in {} ({})", place.function, place.path), excerpt);
  }
  // The formats need a place, and upstream's file is the nearest thing to one.
  if (verdict.places.empty())
    diagnostic.related.push_back({!fix.pieces.empty()   ? fix.pieces.front().path
                                  : !fix.unread.empty() ? fix.unread.front().path
                                                        : "."});
  diagnostic.location = diagnostic.related.front();
  diagnostic.related.erase(diagnostic.related.begin());
  for (const Piece& piece : std::span(fix.pieces).first(std::min(fix.pieces.size(), kMostPanels))) {
    diagnostic.panels.emplace_back(
        "The fix, in " + piece.path,
        diff_excerpt({piece.before.text, piece.before.line}, {piece.after.text, piece.after.line}, 3), true);
  }
  return diagnostic;
}

}  // namespace

void show_missing(Terminal& out, const MissingFixes& fixes, Listing listing) {
  const std::vector<const FixVerdict*> listed = most_urgent_first(fixes, listing);
  for (const FixVerdict* verdict : listed) show_verdict(out, *verdict, fixes.were_named());
  show_skipped(out, fixes.examined().skipped());
  if (!listed.empty()) out.line();
  out.line(comparison(fixes)).line(tally(fixes));
}

Json to_json(const MissingFixes& fixes, Listing listing) {
  Json json = {{"fixes", Json::array()}, {"counts", Json::object()}, {"closest", nullptr}};
  for (const FixVerdict* verdict : most_urgent_first(fixes, listing))
    json["fixes"].push_back(verdict_json(*verdict));
  for (size_t status = 0; const size_t count : counts_of(fixes))
    json["counts"][FixVerdict::kStatusNames[status++]] = count;
  json["counts"]["accepted"] = std::ranges::count_if(fixes.verdicts(), &FixVerdict::is_accepted);
  if (const std::optional<ClosestVersion>& closest = fixes.closest()) {
    json["closest"] = commit_json(closest->commit);
    json["closest"].update(
        {{"name", closest->name}, {"equal_functions", closest->equal_units}, {"functions", closest->units}});
  }
  json.update({{"skipped", to_json(fixes.examined().skipped())}, {"notices", fixes.notices()}});
  return json;
}

Page page_of(const MissingFixes& fixes, Audience audience) {
  Page page{"missing", tally(fixes), {}, fixes.examined().skipped(), fixes.notices()};
  page.notices.insert(page.notices.begin(), comparison(fixes));
  page.notices.front().pop_back();
  for (const FixVerdict* verdict : most_urgent_first(fixes, Listing::Open)) {
    if (!verdict->is_open()) continue;
    Diagnostic& diagnostic = page.diagnostics.emplace_back(diagnostic_of(*verdict));
    if (audience != Audience::Browser) continue;
    if (Backport backport; verdict->is_lacked() && backport.add(*verdict))
      diagnostic.patch = patch_of(backport, fixes);
    if (!is_utf8(diagnostic.patch)) diagnostic.patch.clear();
    if (diagnostic.patch.empty()) diagnostic.why_no_patch = "the fix does not carry over whole by itself";
  }
  return page;
}

std::string to_commit_list(const MissingFixes& fixes) {
  std::string list;
  std::set<std::string> listed;
  size_t dependent = 0;
  for (const FixVerdict& verdict : fixes.verdicts()) {
    if (!verdict.is_needed() || verdict.is_accepted) continue;
    if (verdict.fix.commit.id.empty()) throw Error("{} names no commit", verdict.fix.commit.subject());
    list += *listed.insert(verdict.fix.commit.id).first + "\n";
    dependent += static_cast<size_t>(std::ranges::any_of(
        verdict.depends_on, [&](const CommitInfo& commit) { return !listed.contains(commit.id); }));
  }
  if (dependent > 0) {
    notice(fmt::format("{} on commits that are not listed; the text report names them",
                       counted(dependent, "of these depends", "of these depend")));
  }
  notice_skipped(fixes.examined().skipped());
  return list;
}

std::string to_patch(const MissingFixes& fixes) {
  Backport backport;
  std::vector<std::string> left_out;
  for (const FixVerdict& verdict : fixes.verdicts()) {
    if (!verdict.is_needed() || verdict.is_accepted || backport.add(verdict)) continue;
    left_out.push_back(verdict.fix.commit.id.empty() ? std::string(verdict.fix.commit.subject())
                                                     : short_id(verdict.fix.commit.id));
  }
  if (!left_out.empty()) {
    notice(fmt::format("the patch leaves out {} that must be ported by hand: {}",
                       counted(left_out.size(), "fix", "fixes"), fmt::join(left_out, ", ")));
  }
  notice_skipped(fixes.examined().skipped());
  return patch_of(backport, fixes);
}

}  // namespace dejabug
