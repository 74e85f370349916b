#include "judge/pruning.h"

#include <algorithm>

namespace dejabug {

void keep_riskiest(std::vector<Finding>& findings) {
  constexpr size_t kMaxRiskNotes = 3;
  const auto notes = std::ranges::stable_partition(findings, &Finding::is_warning);
  std::ranges::stable_sort(notes, std::greater(), &Finding::confidence);
  findings.resize(findings.size() - notes.size() + std::min(notes.size(), kMaxRiskNotes));
}

bool Silencer::has_comment(const Place& place, const Finding& finding) const {
  auto found = files_.find(place.object);
  if (found == files_.end())
    found = files_.emplace(place.object, File{sources_.file(place.object, *place.function->language)}).first;
  const IgnoreComments& comments = found->second.comments;
  const uint32_t first = place.function.start_line;
  const bool is_of_lines = finding.kind == Finding::KnownBug || finding.kind == Finding::MissedCopy;
  return comments.cover(first, first, finding.kind_name()) ||
         (is_of_lines && comments.cover(place.start_line, place.end_line, finding.kind_name()));
}

bool Silencer::silences(const Finding& finding) const {
  const auto is_silent = [&](const Place& place) {
    return settings_.excludes(place.path) || has_comment(place, finding);
  };
  return is_silent(finding.place) || std::ranges::any_of(finding.copies, is_silent);
}

void Silencer::prune(Report& report) const {
  const auto is_silent = [&](const Place& place, const Finding& finding) {
    if (settings_.excludes(place.path)) return true;
    const bool ignored = has_comment(place, finding);
    report.ignored += static_cast<size_t>(ignored);
    return ignored;
  };
  for (Finding& finding : report.findings)
    std::erase_if(finding.copies, [&](const Place& copy) { return is_silent(copy, finding); });
  std::erase_if(report.findings, [&](const Finding& finding) {
    return (finding.kind == Finding::MissedCopy && finding.copies.empty()) ||
           is_silent(finding.place, finding);
  });
  std::erase_if(report.leads, [&](const Finding& lead) { return silences(lead); });
}

}  // namespace dejabug
