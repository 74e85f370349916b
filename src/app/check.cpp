#include "app/check.h"

#include <tbb/parallel_invoke.h>

#include "baseline/findings.h"

namespace dejabug {
namespace {

// A project that has had no fix yet is not blind: there is nothing to see.
std::string blindness_of(const Report& report, const Project& project, const Index& index,
                         const ReviewOptions& options) {
  const auto unread = std::ranges::find(report.skipped, kMissingBlob, &Skipped::reason);
  if (unread != report.skipped.end()) return fmt::format("{} could not be read: {}", unread->path, kPartial);
  const std::vector<std::string_view> gaps = project.gaps_in(index);
  const bool has_other_fixes = options.others && !options.others->has_failed();
  if (gaps.empty() || report.known_fixed_functions > 0 || has_other_fixes) return "";
  return fmt::format("it knows no past fix: {}", gaps.front());
}

std::vector<uint32_t> number_of(const Index& index, const std::string& commit) {
  return commit.empty() ? std::vector<uint32_t>() : std::vector{index.history().find_commit(commit)};
}

Review finish(Project& project, const Subject& subject, const ReviewOptions& options, Report report) {
  report.commit = subject.commit;
  if (!subject.emptiness.empty()) report.notices.push_back(subject.emptiness);
  Review review{std::move(report), Baseline(project.repository)};
  drop_accepted(review.baseline, Snapshot(project.sources, subject.base, subject.files), review.report);
  keep_leads(review.report, options.shown_leads());
  std::vector<CommitInfo*> wanted;
  for (std::vector<Finding>* list : {&review.report.findings, &review.report.leads}) {
    for (Finding& finding : *list) {
      for (std::optional<PastFix>* past : {&finding.fix, &finding.inducing}) {
        if (*past && (*past)->repository.empty()) wanted.push_back(&(*past)->commit);
      }
    }
  }
  project.repository.describe(wanted);
  return review;
}

}  // namespace

size_t Review::accept(const Repository& repository) {
  const size_t added = accept_warnings(baseline, report);
  baseline.save(repository);
  return added;
}

bool Review::fails(std::string_view level) const {
  const bool found = std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return level == "note" || (level == "warning" && finding.is_warning()) || level == finding.kind_name();
  });
  if (level != "none" && !found && !report.blindness.empty())
    throw Error("this gate cannot do its job, since {}", report.blindness);
  return found;
}

Review check(Project& project, const Subject& subject, const ReviewOptions& options) {
  const auto review = [&](const Knowledge& knowledge, const Changeset& changeset) {
    return Reviewer(project.sources, knowledge.index(), options)
        .review(knowledge, changeset, {subject.base, subject.sides, subject.message});
  };
  return check_with(review, {}, project, subject, options);
}

Review check_with(const ChangeJudge& classify, const IndexNeeds& needs, Project& project,
                  const Subject& subject, const ReviewOptions& options) {
  Report report;
  with_repair(project.repository, [&] {
    Changeset changeset;
    std::unique_ptr<Index> index;
    const Snapshot snapshot(project.sources, subject.base, subject.files);
    tbb::parallel_invoke(
        [&] {
          changeset = read_changeset(project.sources, snapshot.kinds(), subject.files, TestFiles::Read);
        },
        [&] { index = project.open_index(subject.tips, needs); });
    if (changeset.readable_files == 0 && !changeset.skipped.empty())
      throw Error("nothing could be checked: {}: {}", changeset.skipped.front().path,
                  changeset.skipped.front().reason);
    Knowledge knowledge(*index);
    knowledge.move_to(number_of(*index, subject.base), index->tips());
    report = classify(knowledge, changeset);
    report.blindness = blindness_of(report, project, *index, options);
  });
  return finish(project, subject, options, std::move(report));
}

Review audit(Project& project, const Subject& subject, const ReviewOptions& options) {
  if (!subject.commit) return finish(project, subject, options, {});
  const std::vector<std::string>& tips = subject.tips;
  Report report;
  with_repair(project.repository, [&] {
    const std::unique_ptr<Index> index = project.open_index(tips);
    Knowledge knowledge(*index);
    knowledge.move_to(number_of(*index, tips.front()), index->tips());
    report = Reviewer(project.sources, *index, options).audit(knowledge, tips.front());
    report.blindness = blindness_of(report, project, *index, options);
  });
  if (report.audited_functions == 0 && !report.skipped.empty()) {
    throw Error("nothing could be audited: {}: {}", report.skipped.front().path,
                report.skipped.front().reason);
  }
  return finish(project, subject, options, std::move(report));
}

}  // namespace dejabug
