#include "lsp/workspace.h"

#include "base/limits.h"
#include "base/text.h"
#include "baseline/findings.h"

namespace dejabug {

void Workspace::set(const std::filesystem::path& path, std::string text) {
  if (language_of_path(path.string()) == nullptr) return;
  const auto [root, is_new] = roots_.try_emplace(path.parent_path());
  if (const std::unique_ptr<Repository> repository =
          is_new ? Repository::around(path.parent_path()) : nullptr)
    root->second = repository->work_tree();
  if (!root->second.empty())
    checkouts_[root->second].buffers[path.lexically_relative(root->second).string()] = std::move(text);
}

void Workspace::close(const std::filesystem::path& path) {
  for (auto& [root, checkout] : checkouts_) checkout.buffers.erase(path.lexically_relative(root).string());
  std::erase_if(checkouts_, [](const auto& entry) { return entry.second.buffers.empty(); });
}

std::vector<Diagnostic> Workspace::check_one(Checkout& checkout) {
  if (!checkout.project) checkout.project = std::make_unique<Project>();
  Project& project = *checkout.project;
  project.settings = read_settings(project.repository);
  project.sources.forget_drafts();
  Subject subject{.tips = project.head()};
  subject.base = subject.tips.empty() ? "" : subject.tips.front();

  std::map<std::string, std::optional<std::string>> contents(checkout.buffers.begin(),
                                                             checkout.buffers.end());
  for (const std::string& path :
       subject.base.empty() ? std::vector<std::string>() : paths_changed_on_disk(subject.base)) {
    if (contents.contains(path) || language_of_path(path) == nullptr) continue;
    const bool is_file = std::filesystem::is_regular_file(std::filesystem::symlink_status(path));
    contents[path] = is_file ? std::optional(read_file(path, limits::kFileBytes + 1)) : std::nullopt;
  }
  for (const auto& [path, content] : contents) {
    const std::optional<GitObject> old =
        subject.base.empty() ? std::nullopt
                             : project.repository.read(subject.base + ":" + path, limits::kFileBytes);
    subject.files.push_back({path, {old ? old->id : ""}, content ? project.sources.add_draft(*content) : ""});
  }
  Report report = check(project, subject, {.settings = project.settings});
  Baseline baseline(project.repository);
  drop_accepted(baseline, Snapshot(project.sources, subject.base, subject.files), report);
  return diagnostics_of(report, project.sources);
}

Workspace::Outcome Workspace::check_all() {
  Outcome outcome;
  for (auto& [root, checkout] : checkouts_) {
    try {
      const WorkingFolder folder(root);
      for (Diagnostic& diagnostic : check_one(checkout)) {
        diagnostic.location.path = root / diagnostic.location.path;
        for (Location& other : diagnostic.related) other.path = root / other.path;
        for (LineEdit& edit : diagnostic.edits) edit.path = root / edit.path;
        outcome.diagnostics.push_back(std::move(diagnostic));
      }
    } catch (const std::runtime_error& error) {
      outcome.errors[root] = error.what();
    }
  }
  return outcome;
}

}  // namespace dejabug
