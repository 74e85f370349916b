#include "review/check.h"

#include <tbb/parallel_invoke.h>

#include "base/progress.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr std::string_view kShallow =
    "this is a shallow clone, so older fixes are unknown; run git fetch --unshallow to get them";
constexpr std::string_view kGrafted =
    "info/grafts alters the history, so fixes may be unknown; run git replace --convert-graft-file, and "
    "dejabug "
    "reads the real one";
constexpr std::string_view kPartial =
    "some past files are not in this clone and were skipped; if it is a partial clone, clone again without "
    "--filter, or with git 2.36 or later run git fetch --refetch --no-filter";

std::vector<std::string_view> gaps_in_history(const Repository& repository, const Index& index) {
  std::vector<std::string_view> gaps;
  if (repository.is_shallow()) gaps.push_back(kShallow);
  if (!repository.grafts().empty()) gaps.push_back(kGrafted);
  if (index.lacks_blobs()) gaps.push_back(kPartial);
  return gaps;
}

// A project that has had no fix yet is not blind: there is nothing to see.
std::string blindness_of(const Report& report, const Repository& repository, const Index& index,
                         const ReviewOptions& options) {
  const auto unread = std::ranges::find(report.skipped, kMissingBlob, &Skipped::reason);
  if (unread != report.skipped.end()) return fmt::format("{} could not be read: {}", unread->path, kPartial);
  const std::vector<std::string_view> gaps = gaps_in_history(repository, index);
  const bool has_other_fixes = options.others && !options.others->has_failed();
  if (gaps.empty() || report.known_fixed_functions > 0 || has_other_fixes) return "";
  return fmt::format("it knows no past fix: {}", gaps.front());
}

Subject range_subject(Repository& repository, std::string_view from, std::string_view to) {
  from = from.empty() ? "HEAD" : from;
  to = to.empty() ? "HEAD" : to;
  const std::string end = repository.resolve(to);
  Subject subject{
      .commit = end, .base = repository.merge_base(from, to), .tips = describe_commits({end}).at(0).parents};
  subject.tips.push_back(repository.resolve(from));
  return subject;
}

Subject commit_subject(Repository& repository, const std::string& revision) {
  const std::string id = repository.resolve(revision);
  const std::vector<std::string> boundary = repository.boundary_commits();
  if (std::ranges::find(boundary, id) != boundary.end()) {
    throw Error("this clone lacks the parent of {}, so its change is unknown: {}", revision,
                repository.is_shallow() ? kShallow : kGrafted);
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
  const FixRules rules(repository, settings);
  auto index = std::make_unique<Index>(sources, rules, tips, needs);
  if (in_hook) return index;
  for (const std::string& remark : rules.notices()) notice(remark);
  for (const std::string_view gap : gaps_in_history(repository, *index)) notice(gap);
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
    if (subject.files.empty()) subject.emptiness = "nothing is staged, so nothing was checked";
  } else {
    const std::string_view text = revision;
    const size_t dots = text.find("..");
    subject = dots == std::string_view::npos
                  ? commit_subject(repository, revision)
                  : range_subject(repository, text.substr(0, dots),
                                  text.substr(dots + (text.substr(dots).starts_with("...") ? 3 : 2)));
    subject.files =
        changes_between(subject.base.empty() ? std::nullopt : std::optional(subject.base), *subject.commit);
    if (subject.files.empty()) {
      subject.emptiness = fmt::format("{} {}, so nothing was checked", revision,
                                      subject.base == subject.commit ? "holds no commit" : "changes no file");
    }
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
    report.blindness = blindness_of(report, project.repository, *index, options);
  });
  if (!subject.emptiness.empty()) report.notices.push_back(subject.emptiness);
  report.commit = subject.commit;
  describe_past(report.findings);
  return report;
}

Subject find_tree(Repository& repository, const std::string& revision,
                  const std::vector<std::string>& histories) {
  if (revision == "HEAD" && !repository.find_commit(revision))
    return {.emptiness = "there is no commit yet, so nothing was audited"};
  const std::string commit = repository.resolve(revision);
  Subject subject{.commit = commit, .base = commit, .tips = {commit}};
  for (const std::string& history : histories) subject.tips.push_back(repository.resolve(history));
  return subject;
}

Report audit(Project& project, const Subject& subject, const ReviewOptions& options) {
  if (!subject.commit) return {.notices = {subject.emptiness}};
  const std::vector<std::string>& tips = subject.tips;
  Report report;
  with_repair(project.repository, [&] {
    const std::unique_ptr<Index> index = project.open_index(tips);
    Knowledge knowledge(*index);
    knowledge.move_to(number_of(*index, tips.front()), index->tips());
    report = Reviewer(project.sources, *index, options).audit(knowledge, tips.front());
    report.blindness = blindness_of(report, project.repository, *index, options);
  });
  if (report.audited_functions == 0 && !report.skipped.empty()) {
    throw Error("nothing could be audited: {}: {}", report.skipped.front().path,
                report.skipped.front().reason);
  }
  describe_past(report.findings);
  return report;
}

}  // namespace dejabug
