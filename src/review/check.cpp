#include "review/check.h"

#include <tbb/parallel_invoke.h>

#include "base/progress.h"
#include "base/text.h"

namespace dejabug {
namespace {

Subject range_subject(Repository& repository, std::string_view from, std::string_view to) {
  const std::string start = repository.resolve(from.empty() ? "HEAD" : from);
  const std::string end = repository.resolve(to.empty() ? "HEAD" : to);
  const std::optional<std::string> base = try_git({"merge-base", start, end});
  if (!base) {
    throw Error(
        "{} and {} have no common ancestor{}", from, to,
        repository.shallow_commits().empty() ? "" : " in this shallow clone; run git fetch --unshallow");
  }
  Subject subject{
      .commit = end, .base = std::string(trim(*base)), .tips = describe_commits({end}).at(0).parents};
  subject.tips.push_back(start);
  return subject;
}

Subject commit_subject(Repository& repository, const std::string& revision) {
  const std::string id = repository.resolve(revision);
  const std::vector<std::string> boundary = repository.shallow_commits();
  if (std::ranges::find(boundary, id) != boundary.end()) {
    throw Error(
        "this shallow clone lacks the parent of {}, so its change is unknown; run git fetch --unshallow",
        revision);
  }
  const std::vector<std::string> parents = describe_commits({id}).at(0).parents;
  return {.commit = id, .base = parents.empty() ? "" : parents.front(), .tips = parents};
}

std::vector<uint32_t> number_of(const Index& index, const std::string& commit) {
  return commit.empty() ? std::vector<uint32_t>() : std::vector{index.history().find_commit(commit)};
}

}  // namespace

std::unique_ptr<Index> Project::open_index(const std::vector<std::string>& tips, IndexNeeds needs) {
  if (in_hook) needs.patience = Patience::GiveUp;
  auto index = std::make_unique<Index>(sources, FixRules(repository, settings), tips, needs);
  if (in_hook) return index;
  if (!repository.shallow_commits().empty()) {
    notice("this is a shallow clone, so older fixes are unknown; run git fetch --unshallow to get them");
  }
  if (index->lacks_blobs()) {
    notice(
        "some past files are not in this clone and were skipped; in a partial clone, run git fetch --refetch "
        "--no-filter");
  }
  return index;
}

std::unique_ptr<Index> Project::open_sound_index(const IndexNeeds& needs) {
  std::unique_ptr<Index> index;
  with_repair(repository, [&] {
    std::unique_ptr<Index> opened = open_index(head(), needs);
    opened->verify();
    index = std::move(opened);
  });
  return index;
}

std::vector<std::string> Project::head() {
  const std::optional<std::string> id = repository.find_commit("HEAD");
  return id ? std::vector{*id} : std::vector<std::string>();
}

Subject find_subject(Repository& repository, const std::string& revision,
                     const std::vector<std::string>& histories) {
  Subject subject;
  if (revision.empty()) {
    if (repository.work_tree().empty())
      throw Error(
          "there is no work tree here, so nothing is staged; name a commit, as in: dejabug check HEAD");
    subject.tips = repository.pending_parents();
    subject.base = subject.tips.empty() ? "" : subject.tips.front();
    subject.files = staged_changes(subject.tips);
  } else {
    const std::string_view text = revision;
    const size_t dots = text.find("..");
    subject = dots == std::string_view::npos
                  ? commit_subject(repository, revision)
                  : range_subject(repository, text.substr(0, dots),
                                  text.substr(dots + (text.substr(dots).starts_with("...") ? 3 : 2)));
    subject.files =
        changes_between(subject.base.empty() ? std::nullopt : std::optional(subject.base), *subject.commit);
  }
  for (const std::string& history : histories) subject.tips.push_back(repository.resolve(history));
  return subject;
}

Report check(Project& project, const Subject& subject, const ReviewOptions& options) {
  Report report;
  with_repair(project.repository, [&] {
    Changeset changeset;
    std::unique_ptr<Index> index;
    tbb::parallel_invoke(
        [&] { changeset = read_changeset(project.sources, subject.files, TestFiles::Read); },
        [&] { index = project.open_index(subject.tips, {.paper_corpus = options.knn.has_value()}); });
    const auto unexcluded = std::ranges::find_if(
        changeset.skipped, [&](const Skipped& s) { return !options.settings.excludes(s.path); });
    if (changeset.readable_files == 0 && unexcluded != changeset.skipped.end()) {
      throw Error("nothing could be checked: {}: {}", unexcluded->path, unexcluded->reason);
    }
    Knowledge knowledge(*index);
    knowledge.move_to(number_of(*index, subject.base), index->tips());
    report = Reviewer(project.sources, *index, options).review(knowledge, changeset, subject.base);
  });
  report.commit = subject.commit;
  describe_past(report.findings);
  return report;
}

Report audit(Project& project, const std::string& revision, const std::vector<std::string>& histories,
             const ReviewOptions& options) {
  if (revision == "HEAD" && project.head().empty()) return {};
  std::vector<std::string> tips = {project.repository.resolve(revision)};
  for (const std::string& history : histories) tips.push_back(project.repository.resolve(history));
  Report report;
  with_repair(project.repository, [&] {
    const std::unique_ptr<Index> index = project.open_index(tips);
    Knowledge knowledge(*index);
    knowledge.move_to(number_of(*index, tips.front()), index->tips());
    report = Reviewer(project.sources, *index, options).audit(knowledge, tips.front());
  });
  if (report.audited_functions == 0 && !report.skipped.empty()) {
    throw Error("nothing could be audited: {}: {}", report.skipped.front().path,
                report.skipped.front().reason);
  }
  describe_past(report.findings);
  return report;
}

}  // namespace dejabug
