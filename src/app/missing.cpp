#include "app/missing.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "base/text.h"
#include "baseline/fixes.h"
#include "history/commit_message.h"
#include "upstream/commit_reading.h"
#include "upstream/osv.h"
#include "upstream/patch_file.h"
#include "upstream/places.h"

namespace dejabug {
namespace {

namespace fs = std::filesystem;

bool is_bare_repository(const fs::path& folder) {
  return fs::exists(folder / "HEAD") && fs::is_directory(folder / "objects");
}

bool is_repository(const fs::path& folder) {
  return fs::exists(folder / ".git") || is_bare_repository(folder);
}

bool is_patch_file(const std::string& fix) {
  return fix == "-" || (fs::exists(fix) && !fs::is_directory(fix));
}

bool needs_commits(const MissingOptions& options) {
  return options.fixes.empty() || !options.osv.empty() || !std::ranges::all_of(options.fixes, is_patch_file);
}

// With patch files alone, a folder with a work tree is something to examine.
bool names_clone(const std::string& argument, const MissingOptions& options) {
  return needs_commits(options) ? is_repository(argument) && (argument != "." || !options.names_fixes())
                                : is_bare_repository(argument);
}

std::unique_ptr<Project> own_project(std::string_view complaint) {
  if (!Repository::around(".") && !is_bare_repository(".")) throw Error("{}", complaint);
  return std::make_unique<Project>();
}

FixVerdict& verdict_on(const std::string& commit, std::vector<FixVerdict>& verdicts) {
  const auto found =
      std::ranges::find(verdicts, commit, [](const FixVerdict& one) { return one.fix.commit.id; });
  return found != verdicts.end() ? *found : verdicts.emplace_back(FixVerdict{{.commit = {commit}}});
}

void add_ids(UpstreamFix& fix, const std::vector<std::string>& ids) {
  for (const std::string& id : ids) {
    if (std::ranges::find(fix.advisories, id) == fix.advisories.end()) fix.advisories.push_back(id);
  }
}

Hearsay hearsay_on(const UpstreamFix& fix, const OwnHistory& own) {
  const bool is_shared = own.repository != nullptr &&
                         own.repository->try_run({"merge-base", "--is-ancestor", fix.commit.id, own.commit});
  return {is_shared ? "it is in the history here" : ""};
}

// A series may take one of its own fixes back.
void note_named_reverts(std::vector<FixVerdict>& verdicts) {
  static const Pattern reverts(R"(This reverts commit ([0-9a-f]{40,64}))");
  for (auto revert = verdicts.rbegin(); revert != verdicts.rend(); ++revert) {
    std::string id;
    if (revert->is_reverted || !RE2::PartialMatch(revert->fix.commit.message, reverts, &id)) continue;
    for (FixVerdict& verdict : verdicts) {
      if (verdict.fix.commit.id != id) continue;
      verdict.is_reverted = true;
      if (verdict.is_open())
        verdict.decide(FixVerdict::Absent, fmt::format("{:.10} reverts it", revert->fix.commit.id));
    }
  }
}

}  // namespace

MissingFixes::MissingFixes(const MissingOptions& options) : were_named_(options.names_fixes()) {
  if (were_named_ && options.all_commits)
    throw Error("--all-commits cannot go with --fix or --osv, which name the commits");
  examined_ = std::make_unique<Examined>(open_upstream(options), options.revision);
  if (were_named_) {
    judge_named(options);
  } else {
    survey_all(options.all_commits ? Commits::All : Commits::Fixes);
  }
  tbb::parallel_for_each(survey_.verdicts,
                         [&](FixVerdict& verdict) { verdict.places = places_of(verdict, units_); });
  mark_accepted(examined_->baseline(), survey_.verdicts);
}

// Returns the arguments that are paths.
std::vector<std::string> MissingFixes::open_upstream(const MissingOptions& options) {
  std::vector<std::string> paths = options.arguments;
  if (paths.empty() && !were_named_)
    throw Error(
        "name upstream, as a ref or the folder of a clone, or one fix with --fix; see dejabug missing "
        "--help");
  const std::string first = paths.empty() ? "" : paths.front();
  if (!first.empty() && names_clone(first, options)) {
    upstream_ = std::make_unique<Project>(first);
    if (upstream_->head().empty()) throw Error("{} has no commit at its HEAD", first);
    upstream_tip_ = upstream_->head().front();
  } else if (!first.empty() && (!were_named_ || !fs::exists(first))) {
    upstream_ = own_project(fmt::format(
        "'{}' is not the top folder of a git repository, and outside one it cannot be a ref", first));
    const std::optional<std::string> tip = upstream_->repository.find_commit(first);
    // With --in, it may be a path that only that revision has.
    if (!tip && were_named_ && !options.revision.empty()) return paths;
    if (!tip) throw Error("'{}' is neither a ref of this repository nor the top folder of another", first);
    upstream_tip_ = *tip;
  } else {
    if (needs_commits(options))
      upstream_ = own_project(
          "no such patch file; for a commit or an OSV record, name the folder of upstream's clone as well");
    return paths;
  }
  upstream_name_ = first;
  paths.erase(paths.begin());
  return paths;
}

void MissingFixes::survey_all(Commits commits) {
  with_repair(upstream_->repository, [&] {
    const std::unique_ptr<Index> index = upstream_->open_index({upstream_tip_});
    const FixRules rules(upstream_->repository, upstream_->settings);
    survey_ = survey_fixes(
        {upstream_->sources, *index, rules, examined_->tree(), examined_->history(), commits}, units_);
    const std::vector<std::string_view> gaps = upstream_->gaps_in(*index);
    blindness_ = gaps.empty() ? "" : fmt::format("upstream's history is not whole: {}", gaps.front());
  });
  const auto is_found = [](const FixVerdict& verdict) {
    return verdict.is_lacked() || verdict.status == FixVerdict::Present;
  };
  if (!survey_.closest && std::ranges::none_of(survey_.verdicts, is_found)) {
    blindness_ = fmt::format("{} has no function that {} ever had", examined_->name(), upstream_name_);
    notices_.push_back(blindness_ + "; is that the right upstream?");
  }
}

// Returns a verdict on each record that names no commit of upstream's clone.
std::vector<FixVerdict> MissingFixes::add_advisories(const std::vector<std::string>& paths,
                                                     std::vector<FixVerdict>& commits) {
  std::vector<FixVerdict> unusable;
  for (const std::string& path : paths) {
    for (const Advisory& advisory : read_osv(path)) {
      bool is_usable = false;
      for (const std::string& name : advisory.commits) {
        const std::optional<std::string> id = upstream_->repository.find_commit(name);
        if (id) add_ids(verdict_on(*id, commits).fix, advisory.ids);
        is_usable |= id.has_value();
      }
      if (!is_usable)
        unusable.push_back({.fix = {{.message = advisory.ids.front()}, advisory.ids},
                            .reason = advisory.commits.empty() ? "its record names no fix commit"
                                                               : "upstream's clone lacks its fix commit"});
    }
  }
  return unusable;
}

void MissingFixes::judge_named(const MissingOptions& options) {
  std::vector<FixVerdict>& verdicts = survey_.verdicts;
  for (const std::string& fix : options.fixes) {
    if (is_patch_file(fix)) continue;
    const std::optional<std::string> id = upstream_->repository.find_commit(fix);
    if (!id)
      throw Error("'{}' is neither a patch file nor a commit of {}", fix,
                  upstream_name_.empty() ? "this repository" : upstream_name_);
    verdict_on(*id, verdicts);
  }
  std::vector<FixVerdict> unusable = add_advisories(options.osv, verdicts);
  const AtomTree& tree = examined_->tree();
  if (!verdicts.empty()) {
    std::vector<CommitInfo*> wanted;
    wanted.reserve(verdicts.size());
    for (FixVerdict& verdict : verdicts) wanted.push_back(&verdict.fix.commit);
    upstream_->repository.describe(wanted);
    std::ranges::stable_sort(verdicts, {}, [](const FixVerdict& verdict) { return verdict.fix.commit.time; });
    const std::vector<std::string> boundary = upstream_->repository.boundary_commits();
    std::vector<FixVerdict*> commits;
    for (FixVerdict& verdict : verdicts) {
      if (std::ranges::find(boundary, verdict.fix.commit.id) != boundary.end())
        throw Error("upstream's clone lacks the parent of {:.10}: {}", verdict.fix.commit.id, kShallow);
      add_ids(verdict.fix, advisories_in(verdict.fix.commit.message));
      commits.push_back(&verdict);
    }
    read_and_judge(upstream_->sources, commits, [&](size_t i, FilesBefore& before) {
      judge_fix(*commits[i], tree, before, hearsay_on(commits[i]->fix, examined_->history()));
    });
  }
  const size_t first_patch = verdicts.size();
  const Settings none;
  for (const std::string& file : options.fixes) {
    if (!is_patch_file(file)) continue;
    for (UpstreamFix& fix :
         parse_patch(read_text(file), file == "-" ? "standard input" : fs::path(file).filename().string())) {
      keep_telling_pieces(fix, FileKinds(none));
      verdicts.push_back({std::move(fix)});
    }
  }
  tbb::parallel_for(size_t{0}, verdicts.size(), [&](size_t i) {
    FilesBefore unknown;
    if (i >= first_patch) judge_fix(verdicts[i], tree, unknown, {});
    add_repeats(verdicts[i], tree);
  });
  note_named_reverts(verdicts);
  std::ranges::move(unusable, std::back_inserter(verdicts));
}

size_t MissingFixes::accept() const {
  Baseline baseline = examined_->baseline();
  const size_t added = accept_fixes(baseline, survey_.verdicts);
  examined_->save(baseline);
  return added;
}

bool MissingFixes::fails(std::string_view level) const {
  if (level == "none") return false;
  const bool found = std::ranges::any_of(survey_.verdicts, [&](const FixVerdict& verdict) {
    if (!verdict.is_open() || level == "unknown") return verdict.is_open();
    return verdict.is_needed() && (level != "security" || verdict.fix.is_for_security());
  });
  if (!found && !blindness_.empty()) throw Error("this gate cannot do its job, since {}", blindness_);
  return found;
}

}  // namespace dejabug
