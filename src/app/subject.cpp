#include "app/subject.h"

#include "base/text.h"

namespace dejabug {
namespace {

Subject range_subject(Repository& repository, std::string_view from, std::string_view to) {
  from = from.empty() ? "HEAD" : from;
  to = to.empty() ? "HEAD" : to;
  const std::string end = repository.resolve(to);
  Subject subject{.commit = end,
                  .base = repository.merge_base(from, to),
                  .tips = repository.describe_commits({end}).at(0).parents};
  subject.tips.push_back(repository.resolve(from));
  subject.message = [&repository, end, base = subject.base] {
    std::string messages;
    for (const CommitInfo& commit : repository.list_commits({end}, {base})) messages += commit.message + "\n";
    return messages;
  };
  return subject;
}

Subject commit_subject(Repository& repository, const std::string& revision) {
  if (std::error_code ignored;
      std::filesystem::exists(revision, ignored) && !repository.find_commit(revision))
    throw Error(
        "'{0}' is not a commit in this repository; for the files there, run dejabug check --worktree {0}",
        revision);
  const std::string id = repository.resolve(revision);
  const std::vector<std::string> boundary = repository.boundary_commits();
  if (std::ranges::find(boundary, id) != boundary.end()) {
    throw Error("this clone lacks the parent of {}, so its change is unknown: {}", revision,
                repository.is_shallow() ? kShallow : kGrafted);
  }
  const CommitInfo info = repository.describe_commits({id}).at(0);
  Subject subject{.commit = id,
                  .base = info.parents.empty() ? "" : info.parents.front(),
                  .tips = info.parents,
                  .message = [message = info.message] { return message; }};
  for (const std::string& parent : info.parents.size() > 1 ? info.parents : std::vector<std::string>())
    subject.sides.push_back({parent, changes_between(repository, parent, id)});
  return subject;
}

Subject staged_subject(Repository& repository) {
  if (repository.work_tree().empty())
    throw Error("there is no work tree here, so nothing is staged; name a commit, as in: dejabug check HEAD");
  Subject subject{.tips = repository.pending_parents()};
  subject.base = subject.tips.empty() ? "" : subject.tips.front();
  subject.files = staged_changes(repository, subject.tips);
  for (const std::string& parent : subject.tips.size() > 1 ? subject.tips : std::vector<std::string>())
    subject.sides.push_back({parent, staged_changes(repository, {parent})});
  subject.message = [&repository] { return repository.find_commit("REVERT_HEAD") ? "Revert" : ""; };
  if (subject.files.empty() && subject.sides.empty())
    subject.emptiness =
        "nothing is staged, so nothing was checked; dejabug check --worktree checks unstaged and untracked "
        "files";
  return subject;
}

}  // namespace

Subject find_subject(Repository& repository, const std::string& revision,
                     const std::vector<std::string>& histories) {
  Subject subject;
  if (revision.empty()) {
    subject = staged_subject(repository);
  } else {
    const std::string_view text = revision;
    const size_t dots = text.find("..");
    subject = dots == std::string_view::npos
                  ? commit_subject(repository, revision)
                  : range_subject(repository, text.substr(0, dots),
                                  text.substr(dots + (text.substr(dots).starts_with("...") ? 3 : 2)));
    subject.files = changes_between(
        repository, subject.base.empty() ? std::nullopt : std::optional(subject.base), *subject.commit);
    if (subject.files.empty() && subject.sides.empty()) {
      subject.emptiness = fmt::format("{} {}, so nothing was checked", revision,
                                      subject.base == subject.commit ? "holds no commit" : "changes no file");
    }
  }
  for (const std::string& history : histories) subject.tips.push_back(repository.resolve(history));
  return subject;
}

Subject find_tree(Repository& repository, const std::string& revision,
                  const std::vector<std::string>& histories) {
  if (revision == "HEAD" && !repository.find_commit(revision)) return {};
  const std::string commit = repository.resolve(revision);
  Subject subject{.commit = commit, .base = commit, .tips = {commit}};
  for (const std::string& history : histories) subject.tips.push_back(repository.resolve(history));
  return subject;
}

void narrow(Subject& subject, Repository& repository, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    const std::string& root = subject.paths.emplace_back(repository.path_from_root(path));
    const bool is_there = (!subject.commit && std::filesystem::exists(path)) ||
                          (!subject.base.empty() && repository.read(subject.base + ":" + root, 0));
    if (!is_there) throw Error("there is no {} {}", path, subject.commit ? "in that commit" : "here");
    if (subject.commit || root.empty()) continue;
    const std::string listed = repository.run(
        {"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(top,literal)" + root});
    if (listed.empty() || std::filesystem::exists(repository.work_tree() / root / ".git"))
      throw Error(
          "{} holds no file of this repository: it is empty, git ignores it, or it is in a submodule, for "
          "which use -C",
          path);
  }
}

}  // namespace dejabug
