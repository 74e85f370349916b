#include "app/commits.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/progress.h"
#include "base/text.h"
#include "baseline/findings.h"
#include "judge/pruning.h"

namespace dejabug {
namespace {

constexpr size_t kMostCommits = 100;

// Moves the place to where its statements stand in `files`, with the ones next to them. False if they are
// gone.
bool follow(Place& place, const Snapshot& files) {
  const std::shared_ptr<const SourceFile> file = files.file(place.path);
  if (!file) return false;
  const std::vector<uint32_t> keys = place.function->hashes(&Statement::key);
  for (const PlacedFunction& later : files.sources().functions(*file).functions) {
    if (later->name != place.function->name) continue;
    const std::vector<uint32_t> partner = partners(diff(keys, later->hashes(&Statement::key)), keys.size());
    // A fix may only add a guard before them.
    const Range around = {std::max(place.statements.begin, 1U) - 1,
                          std::min<uint32_t>(place.statements.end + 1, keys.size())};
    const auto is_in_line = [&](uint32_t at) {
      return partner[at] != kNone && partner[at] - partner[around.begin] == at - around.begin;
    };
    if (!std::ranges::all_of(std::views::iota(around.begin, around.end), is_in_line)) continue;
    if (later->text != place.function->text) place.suggestion.reset();
    const uint32_t shift = partner[around.begin] - around.begin;
    place.function = later;
    place.object = files.object_of(place.path);
    place.narrow_to({place.statements.begin + shift, place.statements.end + shift});
    return true;
  }
  return false;
}

bool still_holds(Finding& finding, const Snapshot& files) {
  if (finding.copies.empty()) return follow(finding.place, files);
  std::vector<Place> copies;
  for (Place& copy : finding.copies) {
    if (follow(copy, files)) copies.push_back(std::move(copy));
  }
  finding.copies = std::move(copies);
  // The edit itself may have been taken back.
  Place edit = finding.place;
  return !finding.copies.empty() && follow(edit, files);
}

// What `tip` reaches, and neither `known` nor a remote-tracking branch does; the newest first.
std::vector<std::string> unpublished_commits(Repository& repository, const std::string& tip,
                                             const std::vector<std::string>& known) {
  Arguments arguments = {"rev-list", "--ignore-missing", "--topo-order", tip, "--not", "--remotes"};
  arguments.insert(arguments.end(), known.begin(), known.end());
  arguments.emplace_back("--");
  const std::string output = repository.run(arguments);
  std::vector<std::string> commits;
  const std::vector<std::string> boundary = repository.boundary_commits();
  for (const std::string_view id : split_lines(output)) {
    if (std::ranges::find(boundary, id) == boundary.end()) commits.emplace_back(id);
  }
  return commits;
}

// `histories` are further commits whose fixes count.
void add_findings_of(const std::vector<std::string>& commits, const std::vector<std::string>& histories,
                     const Snapshot& result, Project& project, const ReviewOptions& options, Report& report) {
  if (commits.size() > kMostCommits)
    notice(fmt::format("only the newest {} of {} commits are checked", kMostCommits, commits.size()));
  std::set<std::string> ids;
  for (const Finding& finding : report.findings) ids.insert(id_of(finding, Rank::Finding));
  const Silencer silencer(project.sources, project.settings);
  for (const CommitInfo& commit : project.repository.describe_commits(
           {commits.begin(),
            commits.begin() + static_cast<ptrdiff_t>(std::min(commits.size(), kMostCommits))})) {
    // A first commit has no history to learn from.
    if (commit.parents.empty() && histories.empty()) continue;
    Report own;
    try {
      own = check(project, find_subject(project.repository, commit.id, histories), options).report;
    } catch (const Unreadable& problem) {
      notice(fmt::format("{:.10}: {}", commit.id, problem.what()));
    }
    for (const auto& [from, into, rank] : {std::tuple(&own.findings, &report.findings, Rank::Finding),
                                           {&own.leads, &report.leads, Rank::Lead}}) {
      for (Finding& finding : *from) {
        // What a merge brings is checked commit by commit.
        if (commit.parents.size() > 1 && finding.loss == Finding::None) continue;
        if (still_holds(finding, result) && !silencer.silences(finding) &&
            ids.insert(id_of(finding, rank)).second)
          into->push_back(std::move(finding));
      }
    }
    if (report.blindness.empty()) report.blindness = own.blindness;
  }
  std::ranges::stable_sort(report.leads, std::greater(), &Finding::confidence);
  keep_leads(report, options.shown_leads());
}

}  // namespace

Review check_commit(Project& project, const ReviewOptions& options) {
  const Subject staged = find_subject(project.repository, "", {});
  Review review = check(project, staged, options);
  for (size_t side = 1; side < staged.sides.size(); ++side) {
    add_findings_of(unpublished_commits(project.repository, staged.sides[side].parent, {staged.base}),
                    {staged.base}, Snapshot(project.sources, staged.base, staged.sides.front().files),
                    project, options, review.report);
  }
  return review;
}

Review check_push(Project& project, std::string_view refs, const ReviewOptions& options) {
  Review review;
  std::vector<std::string> checked;
  const FileChanges unchanged;
  for (const std::string_view line : split_lines(refs)) {
    // The local ref may be any text, with blanks. Then come its object, the remote ref, and that one's
    // object.
    const std::vector<std::string_view> fields = words_of(line);
    const std::optional<std::string> tip =
        fields.size() < 4 ? std::nullopt : project.repository.find_commit(fields[fields.size() - 3]);
    if (!tip) continue;
    if (const std::optional<std::string> remote = project.repository.find_commit(fields.back()))
      checked.push_back(*remote);
    add_findings_of(unpublished_commits(project.repository, *tip, checked), {},
                    Snapshot(project.sources, *tip, unchanged), project, options, review.report);
    checked.push_back(*tip);
  }
  return review;
}

}  // namespace dejabug
