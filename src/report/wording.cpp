#include "report/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"

namespace dejabug {

std::string short_id(const std::string& id) {
  return id.substr(0, 10);
}

std::string describe(const CommitInfo& commit) {
  constexpr size_t kSubjectBytes = 200;
  const std::string_view subject = commit.subject();
  return fmt::format("{} ({}) \"{}{}\"", short_id(commit.id), format_time(commit.author_time),
                     subject.substr(0, kSubjectBytes), subject.size() > kSubjectBytes ? "..." : "");
}

std::string describe(const PastFix& change) {
  return (change.repository.empty() ? "" : change.repository + " ") + describe(change.commit);
}

std::string position_of(const Place& place) {
  return fmt::format("{}:{}", place.path, place.start_line);
}

std::string headline(const Finding& finding) {
  const std::string& name = finding.place.function->name;
  switch (finding.kind) {
    case Finding::KnownBug:
      if (finding.loss == Finding::LostInMerge) return fmt::format("this merge loses a fix to {}", name);
      if (finding.loss == Finding::Undone) return fmt::format("this change takes a fix out of {}", name);
      return fmt::format("{} has code that was fixed before{}", name,
                         finding.fix->repository.empty() ? "" : " in " + finding.fix->repository);
    case Finding::MissedCopy:
      return fmt::format("{} is edited here, but {} the old code", name,
                         finding.copies.size() == 1
                             ? "a copy still has"
                             : fmt::format("{} copies still have", finding.copies.size()));
    case Finding::ResemblesBug:
      return fmt::format("{} resembles a change that induced a bug (kernel {:.2f})", name,
                         finding.confidence);
    default:
      return fmt::format("review {} first: about {:.0f}% of changes like this later needed a fix", name,
                         100 * finding.confidence);
  }
}

std::string question(const Finding& lead) {
  const std::string& name = lead.place_to_look().function->name;
  if (lead.kind == Finding::MissedCopy) {
    const bool is_same_function = lead.copies.front().function.function == lead.place.function.function;
    return fmt::format("{} has the code that was edited at {}{}: does it need this too?", name,
                       position_of(lead.place), is_same_function ? " once more" : "");
  }
  const std::string fix =
      lead.fix->commit.message.empty() ? short_id(lead.fix->commit.id) : describe(*lead.fix);
  if (lead.loss != Finding::None)
    return fmt::format("this takes the fix {} out of {}: is its case still handled?", fix, name);
  return fmt::format("{} has code that {} changed in {}: does it need this too?", name, fix,
                     lead.fix->after->name);
}

std::string describe(const LeftOut& left_out) {
  std::vector<std::string> parts;
  for (const auto& [kind, noun] : {std::pair(FileKind::Test, "test file"),
                                   {FileKind::Generated, "generated file"},
                                   {FileKind::Vendored, "vendored file"},
                                   {FileKind::Excluded, "excluded file"}}) {
    if (left_out[kind] > 0) parts.push_back(counted(left_out[kind], noun));
  }
  if (const size_t others = left_out[FileKind::OtherLanguage]; others > 0)
    parts.push_back(counted(others, "file in another language", "files in other languages"));
  return parts.empty() ? "" : fmt::format(" Left out: {}.", fmt::join(parts, ", "));
}

std::string tally(const Report& report) {
  if (report.is_of_nothing) return "Nothing was checked.";
  const auto groups = group_by_place(report.findings);
  const size_t warnings =
      std::ranges::count_if(groups, [](const auto& group) { return group.front()->is_warning(); });
  std::string text = warnings == 0 ? "No warnings" : counted(warnings, "warning");
  const size_t notes = groups.size() - warnings;
  if (!report.leads.empty()) text += (notes > 0 ? ", " : " and ") + counted(report.leads.size(), "lead");
  if (notes > 0) text += " and " + counted(notes, "note");
  text += fmt::format(" in {}, from {} in {}",
                      report.audited_functions > 0 ? counted(report.audited_functions, "function")
                                                   : counted(report.functions.size(), "changed function"),
                      counted(report.known_fixes, "fix", "fixes"), counted(report.known_commits, "commit"));
  return text + (report.ignored > 0 ? fmt::format("; {} ignored.", report.ignored) : ".") +
         describe(report.left_out);
}

std::vector<std::vector<const Finding*>> group_by_place(const std::vector<Finding>& findings) {
  std::map<std::tuple<int, std::string, uint32_t>, size_t> positions;
  std::vector<std::vector<const Finding*>> groups;
  for (const Finding& finding : findings) {
    const auto [entry, is_new] =
        positions.try_emplace({finding.kind, finding.place.path, finding.place.start_line}, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(&finding);
  }
  for (auto& group : groups) std::ranges::stable_sort(group, std::greater(), &Finding::confidence);
  return groups;
}

}  // namespace dejabug
