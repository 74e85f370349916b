#include "upstream/survey.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "history/commit_message.h"
#include "history/fix_evidence.h"
#include "upstream/commit_reading.h"
#include "upstream/older_fixes.h"
#include "upstream/prerequisites.h"

namespace dejabug {
namespace {

// Of the commits that fit equally well, a tagged one is what was most likely copied.
ClosestVersion name_closest(const Repository& repository, const History& history, const Closest& closest) {
  ClosestVersion version{.commit = {history.id(closest.commits.front())}, .equal_units = closest.equal_units};
  const std::string tags =
      repository.run({"for-each-ref", "--sort=version:refname",
                      "--format=%(objectname) %(*objectname) %(refname:short)", "refs/tags"});
  for (const std::string_view line : split_lines(tags)) {
    const std::vector<std::string_view> fields = words_of(line);
    const uint32_t commit = history.find_commit(fields.at(1).empty() ? fields[0] : fields[1]);
    if (!version.name.empty() || std::ranges::find(closest.commits, commit) == closest.commits.end())
      continue;
    version.commit.id = history.id(commit);
    version.name = fields.at(2);
  }
  // Where releases are tagged on branches, the last tag on the main line is too old to say anything.
  static const Pattern near_tag(R"(^(.*)-(\d{1,3})-g[0-9a-f]+\s*$)");
  std::string tag;
  size_t distance = 0;
  if (version.name.empty() &&
      RE2::FullMatch(repository.try_run({"describe", "--tags", version.commit.id}).value_or(""), near_tag,
                     &tag, &distance))
    version.name = fmt::format("{} after {}", counted(distance, "commit"), tag);
  repository.describe({&version.commit});
  return version;
}

class Surveyor {
 public:
  Surveyor(const SurveyJob& job, Units& units)
      : job_(job), history_(job.index.history()), tip_(job.index.tips().front()), knowledge_(job.index) {
    knowledge_.move_to({}, job.index.tips());
    tbb::parallel_invoke([&] { inventory_ = Inventory(job.tree, units, history_); }, [&] { read_history(); });
    closest_ = find_closest(knowledge_.known(), inventory_);
    knowledge_.move_to(std::span(closest_.commits).first(std::min<size_t>(closest_.commits.size(), 1)),
                       job.index.tips());
  }

  Survey survey() && {
    Survey survey;
    const auto name = [&] {
      if (closest_.commits.empty()) return;
      survey.closest = name_closest(job_.upstream.repository(), history_, closest_);
      survey.closest->units = inventory_.named_alike;
    };
    tbb::parallel_invoke([&] { judge(); }, name);
    // What only its message made a fix is none if it changes just tests, comments or documents.
    std::erase_if(verdicts_, [&](const auto& entry) {
      const UpstreamFix& fix = entry.second.fix;
      return fix.is_by_message && fix.pieces.empty() && fix.unread.empty();
    });
    note_reverts();
    std::vector<uint32_t> numbers;
    numbers.reserve(verdicts_.size());
    for (const auto& [commit, verdict] : verdicts_) numbers.push_back(commit);
    std::ranges::sort(numbers, [&](uint32_t a, uint32_t b) { return history_.comes_before(a, b); });
    for (const uint32_t commit : numbers) survey.verdicts.push_back(std::move(verdicts_[commit]));
    link_fixes({job_.index, knowledge_, inventory_, *picks_, job_.tree}, job_.upstream.repository(), numbers,
               survey.verdicts);
    return survey;
  }

 private:
  bool is_change(uint32_t commit) const {
    return history_.parents(commit).size() == 1 && knowledge_.known().contains(commit);
  }

  template <class IsWanted>
  std::vector<CommitInfo> describe_if(const IsWanted& is_wanted) const {
    std::vector<std::string> ids;
    for (uint32_t commit = 0; commit < history_.commits().size(); ++commit) {
      if (is_wanted(commit)) ids.push_back(history_.id(commit));
    }
    return job_.upstream.repository().describe_commits(ids);
  }

  UpstreamFix& add(CommitInfo commit) {
    UpstreamFix& fix = verdicts_[history_.find_commit(commit.id)].fix;
    fix.advisories = advisories_in(commit.message);
    fix.commit = std::move(commit);
    return fix;
  }

  void read_history() {
    for (CommitInfo& commit : describe_if([&](uint32_t number) {
           return job_.commits == Commits::All ? is_change(number) : knowledge_.is_known_fix(number);
         }))
      add(std::move(commit));
    if (job_.commits == Commits::Fixes) add_unseen_fixes();
    picks_ = job_.own.repository == nullptr
                 ? std::make_unique<Picks>(history_)
                 : std::make_unique<Picks>(history_, tip_, *job_.own.repository, job_.own.commit);
  }

  // The index sees no change in an `#if`, a prototype or a class's header, so there the message decides.
  void add_unseen_fixes() {
    const auto is_unseen = [&](uint32_t commit) {
      return is_change(commit) && !verdicts_.contains(commit) &&
             !changes_product(history_.commits()[commit].shape);
    };
    for (CommitInfo& commit : describe_if(is_unseen)) {
      if (job_.rules.judge(commit, {.flags = CommitShape::kChangesData}).level >= Verdict::Clear)
        add(std::move(commit)).is_by_message = true;
    }
  }

  void judge() {
    const AtomTree latest = tree_of_commit(job_.upstream, history_.id(tip_));
    const AtomTree base = closest_.commits.empty()
                              ? AtomTree({})
                              : tree_of_commit(job_.upstream, history_.id(closest_.commits.front()));
    const std::vector<bool> doubtful = find_doubtful(knowledge_, inventory_);
    std::vector<FixVerdict*> to_read;
    std::vector<Hearsay> hearsays;
    for (auto& [commit, verdict] : verdicts_) {
      const bool is_older = knowledge_.base().contains(commit);
      Hearsay hearsay{picks_->evidence_of(commit, verdict.fix.commit), is_older ? &base : nullptr, &latest};

      if (is_older && !doubtful[commit] && !verdict.fix.is_by_message) {
        verdict.decide(FixVerdict::Present, hearsay.reason() + ", and what remains of its code is here");
      } else {
        to_read.push_back(&verdict);
        hearsays.push_back(std::move(hearsay));
      }
    }
    read_and_judge(job_.upstream, to_read, [&](size_t i, FilesBefore& before) {
      judge_fix(*to_read[i], job_.tree, before, hearsays[i]);
    });
  }

  void note_reverts() {
    std::map<uint32_t, uint32_t> reverted_by;
    // A revert of a revert comes later, and so is seen first.
    for (auto commit = static_cast<uint32_t>(history_.commits().size()); commit-- > 0;) {
      const uint32_t reverts = history_.commits()[commit].reverts;
      if (reverts != kNone && knowledge_.known().contains(commit) && !reverted_by.contains(commit))
        reverted_by[reverts] = commit;
    }
    for (const auto& [commit, revert] : reverted_by) {
      // A revert may take back only a part. What upstream still has of the fix was judged as usual.
      const auto stands = [&](const Change& change) {
        return change.changes_behaviour() && !knowledge_.was_reverted(change);
      };
      if (!verdicts_.contains(commit) || std::ranges::any_of(history_.net_changes_of(commit), stands))
        continue;
      FixVerdict& verdict = verdicts_[commit];
      verdict.is_reverted = true;
      const std::string reason = fmt::format("upstream reverted it in {:.10}", history_.id(revert));
      if (verdict.status == FixVerdict::Present && !knowledge_.base().contains(revert)) {
        verdict.reason += ", but " + reason;
      } else {
        verdict.decide(FixVerdict::Absent, reason);
      }
    }
  }

  const SurveyJob& job_;
  const History& history_;
  uint32_t tip_;
  Knowledge knowledge_;
  Inventory inventory_;
  Closest closest_;
  std::unique_ptr<Picks> picks_;
  std::map<uint32_t, FixVerdict> verdicts_;  // By commit.
};

}  // namespace

Survey survey_fixes(const SurveyJob& job, Units& units) {
  return Surveyor(job, units).survey();
}

}  // namespace dejabug
