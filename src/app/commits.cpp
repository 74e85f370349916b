#include "app/commits.h"

#include <algorithm>
#include <set>

#include "base/progress.h"
#include "base/text.h"
#include "baseline/findings.h"
#include "judge/pruning.h"

namespace dejabug {
namespace {

constexpr size_t kMostCommits = 100;

// Where a finding's code has got to, by the end of the commits. The arguments must outlive it.
class Follower {
 public:
  // `later` gives the files that may have changed after the finding's commit.
  Follower(const Snapshot& files, std::function<FileChanges()> later)
      : files_(files), later_(std::move(later)) {}

  // Moves its places there, and drops the copies that have been edited. False if nothing of it is left.
  bool follow(Finding& finding) const {
    if (finding.copies.empty()) return follow(finding.place);
    std::vector<Place> copies;
    for (Place& copy : finding.copies) {
      if (follow(copy)) copies.push_back(std::move(copy));
    }
    finding.copies = std::move(copies);
    // The edit itself may have been taken back.
    Place edit = finding.place;
    return !finding.copies.empty() && follow(edit);
  }

 private:
  std::vector<PlacedFunction> functions_in(const std::string& path) const {
    const std::shared_ptr<const SourceFile> file = files_.file(path);
    return file ? files_.sources().functions(*file).functions : std::vector<PlacedFunction>();
  }

  bool follow(Place& place) const {
    bool keeps_its_name = false;
    for (const PlacedFunction& later : functions_in(place.path)) {
      if (later->name != place.function->name) continue;
      keeps_its_name = true;
      if (move(place, place.path, later)) return true;
    }
    for (const FileChange& change : keeps_its_name ? FileChanges() : later_()) {
      for (const PlacedFunction& later : functions_in(change.path)) {
        if (move(place, change.path, later)) return true;
      }
    }
    return false;
  }

  // Only if `later` is mostly the same function, and still has the place's statements.
  bool move(Place& place, const std::string& path, const PlacedFunction& later) const {
    const size_t size = place.function->statements.size();
    const Range at = place.statements;
    int64_t shift = 0;
    size_t lost = 0;
    for (const Hunk& hunk : diff(place.function->hashes(&Statement::key), later->hashes(&Statement::key))) {
      const int64_t growth = int64_t{hunk.added.size()} - hunk.removed.size();
      // What has come in beside them may be a guard.
      const uint32_t reach = growth > 0 ? 1 : 0;
      if (hunk.removed.begin < at.end + reach && at.begin < hunk.removed.end + reach) return false;
      if (hunk.removed.end <= at.begin) shift += growth;
      lost += hunk.removed.size();
    }
    if (2 * lost > size && later->name != place.function->name) return false;
    if (later->text != place.function->text) place.suggestion.reset();
    place.path = path;
    place.function = later;
    place.object = files_.object_of(path);
    place.narrow_to({static_cast<uint32_t>(at.begin + shift), static_cast<uint32_t>(at.end + shift)});
    return true;
  }

  const Snapshot& files_;
  std::function<FileChanges()> later_;
};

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
    const Follower follower(result, [&] {
      return result.changes().empty() ? changes_between(project.repository, commit.id, result.base())
                                      : result.changes();
    });
    for (const auto& [from, into, rank] : {std::tuple(&own.findings, &report.findings, Rank::Finding),
                                           {&own.leads, &report.leads, Rank::Lead}}) {
      for (Finding& finding : *from) {
        // What a merge brings is checked commit by commit.
        if (commit.parents.size() > 1 && finding.loss == Finding::None) continue;
        if (follower.follow(finding) && !silencer.silences(finding) &&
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
