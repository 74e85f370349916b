#include "app/examined.h"

#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include <ranges>

#include "base/limits.h"
#include "base/text.h"
#include "clones/file_list.h"

namespace dejabug {
namespace {

namespace fs = std::filesystem;

std::shared_ptr<const SourceFile> read_from_disk(const fs::path& path) {
  try {
    return std::make_shared<SourceFile>(
        SourceFile::from_bytes(*language_of_path(path.string()), read_file(path, limits::kFileBytes + 1)));
  } catch (const Error& error) {
    return std::make_shared<SourceFile>(SourceFile{.unusable = error.what()});
  }
}

}  // namespace

Examined::Examined(const std::vector<std::string>& paths, const std::string& revision)
    : root_(fs::canonical(fs::current_path())), is_on_disk_(revision.empty()) {
  if (!is_on_disk_ || Repository::around(root_)) project_ = std::make_unique<Project>();
  if (project_ && !project_->repository.work_tree().empty()) root_ = project_->repository.work_tree();
  name_ = fmt::format("{}{}{}", fmt::join(paths, ", "), paths.empty() || is_on_disk_ ? "" : " in ", revision);
  if (name_.empty()) name_ = "this folder";
  if (is_on_disk_) {
    list_folders(paths.empty() ? std::vector<std::string>{"."} : paths);
  } else {
    list_revision(paths, revision);
  }
  const auto is_source = [&](size_t i) { return tree_->file(i).source->unusable.empty(); };
  if (std::ranges::none_of(std::views::iota(size_t{0}, tree_->size()), is_source)) {
    throw Error(
        "{} holds no source file that dejabug can read{}", name_,
        is_on_disk_ && paths.empty() && !project_ ? "; in a bare repository, name a revision with --in" : "");
  }
}

std::string Examined::from_root(const std::string& path) const {
  return fs::absolute(path).lexically_normal().lexically_relative(root_).string();
}

void Examined::list_revision(const std::vector<std::string>& paths, const std::string& revision) {
  history_ = {&project_->repository, project_->repository.resolve(revision)};
  std::vector<std::string> roots;
  for (const std::string& path : paths) {
    const std::string root = project_->repository.path_from_root(path);
    if (!project_->repository.read(history_.commit + ":" + root, 0))
      throw Error("{} has no {}", revision, path);
    roots.push_back(root);
  }
  if (std::ranges::find(roots, "") != roots.end()) roots.clear();
  tree_ = std::make_unique<AtomTree>(tree_of_commit(project_->sources, history_.commit, roots));
}

void Examined::list_folders(const std::vector<std::string>& paths) {
  const Settings settings = project_ ? project_->settings : Settings();
  // To name a folder is to ask about it, and bundled code is often excluded from every other command.
  FileList list = list_source_files(paths, Settings{.product = settings.product, .tests = settings.tests},
                                    project_ ? root_ : "");
  std::vector<AtomTree::Entry> entries;
  entries.reserve(list.files.size());
  for (const ListedFile& file : list.files)
    entries.push_back(
        {from_root(file.path), [path = file.path] { return read_from_disk(path); }, file.is_test});
  skipped_ = std::move(list.skipped);
  tree_ = std::make_unique<AtomTree>(std::move(entries));
  const bool is_all_inside =
      std::ranges::none_of(paths, [&](const std::string& path) { return from_root(path).starts_with(".."); });
  if (!project_ || !is_all_inside) return;
  if (const std::optional<std::string> head = project_->repository.find_commit("HEAD"))
    history_ = {&project_->repository, *head};
}

std::vector<Skipped> Examined::skipped() const {
  tbb::parallel_for(size_t{0}, tree_->size(), [&](size_t i) {
    if (!tree_->entry(i).in_tests) tree_->file(i);
  });
  std::vector<Skipped> skipped = skipped_;
  for (size_t i = 0; i < tree_->size(); ++i) {
    if (tree_->entry(i).in_tests) continue;
    const AtomFile& file = tree_->file(i);
    if (file.source->is_code() && !file.source->unusable.empty())
      skipped.push_back({file.path, file.source->unusable});
  }
  return skipped;
}

std::string Examined::bytes_of(const std::string& path) const {
  if (is_on_disk_) return read_file(root_ / path);
  std::optional<std::string> bytes = project_->sources.bytes(history_.commit + ":" + path);
  if (!bytes) throw Error("cannot read {} again", path);
  return std::move(*bytes);
}

Baseline Examined::baseline() const {
  if (project_) return Baseline(project_->repository);
  return Baseline(fs::exists(root_ / kBaselineFile) ? std::optional(read_text(root_ / kBaselineFile))
                                                    : std::nullopt);
}

void Examined::save(const Baseline& baseline) const {
  if (project_) {
    baseline.save(project_->repository);
  } else {
    replace_file(root_ / kBaselineFile, baseline.text());
  }
}

}  // namespace dejabug
