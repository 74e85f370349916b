#include "app/check.h"

#include <tbb/parallel_invoke.h>

#include "base/text.h"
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

// Says of each weighed candidate whether the list has it.
void note_fate(Report& report, const std::vector<Finding>& list, Weighed::Fate fate) {
  for (Weighed& weighed : report.weighed) {
    if (weighed.fate == Weighed::Withdrawn || weighed.fate == Weighed::Ignored) continue;
    const Place& place = weighed.finding.place_to_look();
    const auto is_there = [&](const Place& other) {
      return other.path == place.path && other.start_line == place.start_line;
    };
    // An identity costs a diff, so the place is compared first.
    const auto is_it = [&](const Finding& finding) {
      return (finding.copies.empty() ? is_there(finding.place)
                                     : std::ranges::any_of(finding.copies, is_there)) &&
             identity_of(finding) == identity_of(weighed.finding);
    };
    if (std::ranges::any_of(list, is_it)) weighed.fate = fate;
  }
}

Review finish(Project& project, const Subject& subject, const ReviewOptions& options, Report report) {
  report.commit = subject.commit;
  report.is_of_nothing = !subject.emptiness.empty();
  if (report.is_of_nothing) report.notices.push_back(subject.emptiness);
  Review review{std::move(report), Baseline(project.repository)};
  note_fate(review.report, review.report.findings, Weighed::Accepted);
  note_fate(review.report, review.report.leads, Weighed::Accepted);
  drop_accepted(review.baseline, Snapshot(project.sources, subject.base, subject.files), review.report);
  note_fate(review.report, review.report.leads, Weighed::Outranked);
  keep_leads(review.report, options.shown_leads());
  note_fate(review.report, review.report.leads, Weighed::Lead);
  note_fate(review.report, review.report.findings, Weighed::Warning);
  std::vector<CommitInfo*> wanted;
  const auto want_past = [&](Finding& finding) {
    for (std::optional<PastFix>* past : {&finding.fix, &finding.inducing}) {
      if (*past && (*past)->repository.empty()) wanted.push_back(&(*past)->commit);
    }
  };
  std::ranges::for_each(review.report.findings, want_past);
  std::ranges::for_each(review.report.leads, want_past);
  std::ranges::for_each(review.report.weighed, want_past, &Weighed::finding);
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
        .review(knowledge, changeset, {subject.base, subject.sides, subject.message, &subject.files});
  };
  return check_with(review, {}, project, subject, options);
}

Review check_with(const ChangeJudge& classify, const IndexNeeds& needs, Project& project,
                  const Subject& subject, const ReviewOptions& options) {
  Report report;
  project.with_sound_index([&] {
    Changeset changeset;
    const Knowledge* knowledge = nullptr;
    const Snapshot snapshot(project.sources, subject.base, subject.files);
    FileChanges judged;
    std::ranges::copy_if(subject.files, std::back_inserter(judged), [&](const FileChange& file) {
      // Code may have moved in from a file that is gone.
      return is_under(file.path, subject.paths) || file.new_blob.empty();
    });
    tbb::parallel_invoke(
        [&] {
          changeset = read_changeset(project.sources, snapshot.kinds(), std::move(judged), TestFiles::Read);
        },
        [&] { knowledge = &project.recall(subject.base, subject.tips, needs); });
    if (changeset.readable_files == 0 && !changeset.skipped.empty())
      throw Unreadable("nothing could be checked: {}: {}", changeset.skipped.front().path,
                       changeset.skipped.front().reason);
    report = classify(*knowledge, changeset);
    report.blindness = blindness_of(report, project, knowledge->index(), options);
  });
  return finish(project, subject, options, std::move(report));
}

Review audit(Project& project, const Subject& subject, const ReviewOptions& options) {
  if (subject.base.empty())
    return finish(project, {.emptiness = "there is no commit yet, so nothing was audited"}, options, {});
  Report report;
  project.with_sound_index([&] {
    const Knowledge& knowledge = project.recall(subject.base, subject.tips);
    report = Reviewer(project.sources, knowledge.index(), options)
                 .audit(knowledge, subject.base, subject.files, subject.paths);
    report.blindness = blindness_of(report, project, knowledge.index(), options);
  });
  if (report.audited_functions == 0 && !report.skipped.empty()) {
    throw Unreadable("nothing could be audited: {}: {}", report.skipped.front().path,
                     report.skipped.front().reason);
  }
  return finish(project, subject, options, std::move(report));
}

}  // namespace dejabug
