#include "judge/pruning.h"

#include <algorithm>
#include <set>

#include "index/past_fix.h"
#include "syntax/ignore_comment.h"

namespace dejabug {

void drop_repeats(std::vector<Finding>& findings) {
  std::set<std::tuple<std::string, uint32_t, std::string>> seen;
  for (Finding& finding : findings) {
    std::erase_if(finding.copies,
                  [&](const Place& copy) { return !seen.emplace(copy.path, copy.start_line, "").second; });
  }
  std::erase_if(findings, [&](const Finding& finding) {
    if (finding.kind == Finding::KnownBug)
      return !seen.emplace(finding.place.path, finding.place.start_line, finding.fix->commit.id).second;
    return finding.kind == Finding::MissedCopy && finding.copies.empty();
  });
}

void add_undone(std::vector<Finding>& findings, std::vector<Finding> undone) {
  const auto edit_of = [](const Finding& finding) {
    return std::tuple(finding.place.path, finding.place.function.offset,
                      edit_term(*finding.fix->before, *finding.fix->after, ""));
  };
  std::set<decltype(edit_of({}))> matched;
  std::set<std::pair<std::string, uint32_t>> in_doubt;
  for (const Finding& finding : undone) in_doubt.emplace(finding.place.path, finding.place.function.offset);
  std::erase_if(findings, [&](const Finding& finding) {
    if (finding.kind == Finding::KnownBug) matched.insert(edit_of(finding));
    return finding.kind == Finding::MissedCopy &&
           in_doubt.contains({finding.place.path, finding.place.function.offset});
  });
  for (Finding& finding : undone) {
    if (!matched.contains(edit_of(finding))) findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::tie(finding.place.path, finding.place.function.offset);
  });
}

void keep_riskiest(std::vector<Finding>& findings) {
  constexpr size_t kMaxRiskNotes = 3;
  const auto notes = std::ranges::stable_partition(findings, &Finding::is_warning);
  std::ranges::stable_sort(notes, std::greater(), &Finding::confidence);
  findings.resize(findings.size() - notes.size() + std::min(notes.size(), kMaxRiskNotes));
}

void drop_unwanted(Sources& sources, const Settings& settings, Report& report) {
  const auto is_ignored = [&](const Place& place, const Finding& finding) {
    const auto file = sources.file(place.object, *place.function->language);
    const IgnoreComments comments(file->text);
    const uint32_t first = place.function.start_line;
    const bool is_of_lines = finding.kind == Finding::KnownBug || finding.kind == Finding::MissedCopy;
    const bool ignored =
        comments.cover(first, first, finding.kind_name()) ||
        (is_of_lines && comments.cover(place.start_line, place.end_line, finding.kind_name()));
    report.ignored += static_cast<size_t>(ignored);
    return ignored;
  };
  for (Finding& finding : report.findings) {
    std::erase_if(finding.copies, [&](const Place& copy) {
      return settings.excludes(copy.path) || is_ignored(copy, finding);
    });
  }
  drop_repeats(report.findings);
  std::erase_if(report.findings, [&](const Finding& finding) {
    return (finding.is_warning() && finding.kind != Finding::ResemblesBug &&
            finding.confidence < settings.min_confidence) ||
           settings.excludes(finding.place.path) || is_ignored(finding.place, finding);
  });
}

}  // namespace dejabug
