#include "lsp/workspace.h"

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

std::vector<Diagnostic> Workspace::check_one(const std::filesystem::path& root, Checkout& checkout) {
  if (!checkout.project) checkout.project = std::make_unique<LiveProject>(root);
  const LiveProject::Visit visit(*checkout.project);
  return diagnostics_of(checkout.project->check(checkout.buffers, std::nullopt), visit.project.sources);
}

Workspace::Outcome Workspace::check_all() {
  Outcome outcome;
  for (auto& [root, checkout] : checkouts_) {
    try {
      for (Diagnostic& diagnostic : check_one(root, checkout)) {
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
