#include "report/diagnostic.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <map>

#include "base/text.h"
#include "baseline/clones.h"
#include "baseline/findings.h"
#include "report/clones_output.h"
#include "report/patch.h"
#include "report/wording.h"

namespace dejabug {
namespace {

constexpr size_t kPanelLines = 60;
constexpr size_t kPanelColumns = 300;
constexpr size_t kNamedPlaces = 5;

void add_edits(const Place& place, Sources& sources, std::vector<LineEdit>& edits) {
  std::vector<LineEdit> more = line_edits(place, sources);
  // A nested function and the one around it may get the same edit.
  const auto overlaps = [](const LineEdit& a, const LineEdit& b) {
    return a.path == b.path && a.lines.begin <= b.lines.end && b.lines.begin <= a.lines.end;
  };
  if (std::ranges::find_first_of(edits, more, overlaps) == edits.end())
    std::ranges::move(more, std::back_inserter(edits));
}

Excerpt suggestion_excerpt(const Place& place) {
  return diff_excerpt(place.function, {place.suggestion->text, place.function.start_line}, 3);
}

void add_past(Diagnostic& diagnostic, std::string_view role, const PastFix& change) {
  diagnostic.details.push_back(fmt::format("{} {}", role, describe(change)));
  if (!change.after) return;
  const std::string place = fmt::format("{} ({})", change.after->name, change.path);
  if (change.before) {
    diagnostic.panels.emplace_back("The fix, in " + place, diff_excerpt(change.before, change.after, 3),
                                   true);
  } else {
    diagnostic.panels.emplace_back(place, whole_excerpt(change.after));
  }
}

Diagnostic diagnostic_of(const Finding& finding, Sources& sources) {
  const Place& place = finding.place;
  Diagnostic diagnostic{std::string(finding.kind_name()),
                        std::string(finding.kind_name()),
                        finding.is_warning(),
                        {place.path, place.start_line, place.end_line, place.function->name},
                        headline(finding),
                        finding.is_warning() ? std::vector<std::string>() : finding.reasons};
  diagnostic.fingerprint = identity_of(finding);
  diagnostic.id = id_of(finding, Rank::Finding);
  if (finding.before) {
    diagnostic.panels.emplace_back("This edit", diff_excerpt(finding.before, place.function, 3));
  } else {
    diagnostic.panels.emplace_back("This code", place_excerpt(place, 3));
  }
  if (finding.inducing) add_past(diagnostic, "induced by", *finding.inducing);
  if (finding.fix)
    add_past(diagnostic, finding.kind == Finding::Risk ? "nearest past bug fixed by" : "fixed by",
             *finding.fix);
  if (finding.is_warning() && !finding.reasons.empty())
    diagnostic.details.push_back(fmt::format("why: {}", fmt::join(finding.reasons, ", ")));
  if (place.suggestion) diagnostic.panels.emplace_back("The same edit here", suggestion_excerpt(place));
  add_edits(place, sources, diagnostic.edits);
  for (const Place& copy : finding.copies) {
    diagnostic.related.push_back(
        {copy.path, copy.start_line, copy.end_line, "copy in " + copy.function->name});
    diagnostic.panels.emplace_back(fmt::format("The copy in {} ({})", copy.function->name, copy.path),
                                   copy.suggestion ? suggestion_excerpt(copy) : place_excerpt(copy, 3));
    add_edits(copy, sources, diagnostic.edits);
  }
  return diagnostic;
}

void add_patch(Diagnostic& diagnostic, const Finding& finding, Sources& sources) {
  if (finding.kind != Finding::KnownBug && finding.kind != Finding::MissedCopy) return;
  std::vector<const Place*> places;
  for (const Place& place :
       finding.copies.empty() ? std::span(&finding.place, 1) : std::span(finding.copies)) {
    if (place.suggestion) places.push_back(&place);
    if (!place.suggestion && diagnostic.why_no_patch.empty())
      diagnostic.why_no_patch = fmt::format("at {}, {}", position_of(place), place.why_no_suggestion);
  }
  size_t left_out = 0;
  diagnostic.patch = patch_of(places, sources, left_out);
  if (!places.empty() && (diagnostic.patch.empty() || !is_utf8(diagnostic.patch))) {
    diagnostic.patch.clear();
    diagnostic.why_no_patch = "this page cannot carry the file's encoding or line ends";
  }
}

Diagnostic diagnostic_of_lead(const Finding& lead) {
  const Place& place = lead.place_to_look();
  Diagnostic diagnostic{std::string(lead.kind_name()),
                        "lead",
                        false,
                        {place.path, place.start_line, place.end_line, place.function->name},
                        "lead: " + question(lead)};
  diagnostic.fingerprint = identity_of(lead) + "-lead";
  diagnostic.id = id_of(lead, Rank::Lead);
  diagnostic.why_no_patch = place.why_no_suggestion;
  diagnostic.panels.emplace_back("This code", place_excerpt(place, 3));
  const auto [before, after] =
      lead.fix ? std::pair(lead.fix->before, lead.fix->after) : std::pair(lead.before, lead.place.function);
  diagnostic.panels.emplace_back("The edit", diff_excerpt(before, after, 3));
  return diagnostic;
}

std::vector<Diagnostic> with_unique_fingerprints(std::vector<Diagnostic> diagnostics) {
  std::map<std::string, int> seen;
  for (Diagnostic& diagnostic : diagnostics)
    diagnostic.fingerprint += fmt::format(":{}", ++seen[diagnostic.fingerprint]);
  return diagnostics;
}

}  // namespace

Panel::Panel(std::string heading, const Excerpt& excerpt, bool two_sides)
    : title(std::move(heading)), side_by_side(two_sides) {
  for (const ExcerptLine& line : tidy(excerpt, kPanelLines)) {
    rows.push_back(
        {line.mark, line.old_number, line.new_number, printable(line.text.substr(0, kPanelColumns))});
  }
}

std::string Diagnostic::full_message() const {
  std::string text = message;
  for (const std::string& detail : details) text += "; " + detail;
  for (const Location& other : std::span(related).first(std::min(related.size(), kNamedPlaces))) {
    text += fmt::format("; {} at {}:{}", other.label, other.path, other.start_line);
  }
  return printable(text + (related.size() > kNamedPlaces ? "; ..." : "") + (id.empty() ? "" : "; id " + id));
}

std::vector<Diagnostic> diagnostics_of(const Report& report, Sources& sources, Audience audience) {
  std::vector<Diagnostic> diagnostics;
  for (const std::vector<const Finding*>& group : group_by_place(report.findings)) {
    Diagnostic& diagnostic = diagnostics.emplace_back(diagnostic_of(*group.front(), sources));
    if (audience == Audience::Browser) add_patch(diagnostic, *group.front(), sources);
    for (const Finding* other : std::span(group).subspan(1)) {
      if (other->fix) diagnostic.details.push_back("also fixed by " + describe(*other->fix));
    }
  }
  for (const Finding& lead : report.leads) diagnostics.push_back(diagnostic_of_lead(lead));
  return with_unique_fingerprints(std::move(diagnostics));
}

std::vector<Diagnostic> diagnostics_of(const Corpus& corpus, const Clones& clones, size_t with_panels,
                                       const ShownPath& shown_path, Audience audience) {
  std::vector<Diagnostic> diagnostics(clones.groups.size());
  tbb::parallel_for(size_t{0}, diagnostics.size(), [&](size_t i) {
    const CloneGroup& group = clones.groups[i];
    Diagnostic& diagnostic = diagnostics[i];
    diagnostic = {.rule = "clone", .tag = std::string(name_of(group.type))};
    for (const Fragment& member : group.members) {
      const Copy copy(corpus, member);
      if (audience == Audience::Browser) diagnostic.texts.push_back(text_of(corpus, member));
      diagnostic.related.push_back({shown_path(copy.path), copy.start_line, copy.end_line, copy.function});
    }
    diagnostic.location = diagnostic.related.front();
    diagnostic.related.erase(diagnostic.related.begin());
    diagnostic.message = fmt::format("{}: {}", diagnostic.location.label, describe(group));
    diagnostic.fingerprint = identity_of(corpus, group);
    if (i >= with_panels) return;
    const Fragment& first = group.members.front();
    const Fragment& second = contrasting_member(corpus, group);
    const std::string first_text = text_of(corpus, first);
    const std::string second_text = text_of(corpus, second);
    const Excerpt excerpt = diff_excerpt({first_text, first.start_line}, {second_text, second.start_line}, 4);
    if (excerpt.empty()) {
      diagnostic.panels.emplace_back("Both copies", whole_excerpt({first_text, first.start_line}));
    } else {
      diagnostic.panels.emplace_back(
          fmt::format("{} beside {}", diagnostic.location.label, Copy(corpus, second).function), excerpt,
          true);
    }
  });
  return with_unique_fingerprints(std::move(diagnostics));
}

}  // namespace dejabug
