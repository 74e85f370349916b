#include "clones/file_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/limits.h"
#include "base/text.h"
#include "changes/snapshot.h"

namespace dejabug {
namespace {

namespace fs = std::filesystem;

// `path` is from the root of its repository, and ends with `name`, which is from the folder being searched.
// To search `vendor/` is to ask for what is in it, so only the name is guessed from.
void add_file(FileList& list, const FileKinds& kinds, const std::string& path, const std::string& name,
              ListedFile file) {
  const FileKind kind = kinds.of_path(path, name.size());
  if (kind == FileKind::NoCode || kind == FileKind::OtherLanguage || kind == FileKind::Excluded) {
    list.left_out.add(kind, path);
    return;
  }
  file.in_tests = kind == FileKind::Test || kind == FileKind::Example;
  file.is_test = kind == FileKind::Test || (kind == FileKind::Vendored && kinds.is_of_tests(name));
  if (kind != FileKind::Product && !file.in_tests) {
    file.origin = ListedFile::Foreign;
  } else if (file.origin == ListedFile::Unknown && kinds.is_surely_written(path)) {
    file.origin = ListedFile::Own;
  }
  list.files.push_back(std::move(file));
}

class Lister {
 public:
  Lister(const std::vector<std::string>& paths, const Settings& settings, fs::path home)
      : settings_(settings), home_(std::move(home)), here_(fs::canonical(fs::current_path())) {
    for (const std::string& path : paths) {
      std::error_code failure;
      roots_.push_back(fs::canonical(path, failure));
      if (failure) throw Error("cannot read {}: {}", path, failure.message());
    }
  }

  FileList list() && {
    for (const fs::path& root : roots_) {
      if (fs::is_directory(root)) {
        add_folder(root, ListedFile::Unknown);
      } else if (!home_.empty() && settings_.excludes(root.lexically_relative(home_).string())) {
        list_.left_out.add(FileKind::Excluded);
      } else if (language_of_path(root.string()) != nullptr) {
        list_.files.push_back({shown(root), ListedFile::Own});
      } else {
        list_.skipped.push_back({shown(root), std::string(kNoCode)});
      }
    }
    std::ranges::stable_sort(list_.files, {}, &ListedFile::path);
    list_.files.erase(std::ranges::unique(list_.files, {}, &ListedFile::path).begin(), list_.files.end());
    return std::move(list_);
  }

 private:
  std::string shown(const fs::path& path) const { return path.lexically_relative(here_).string(); }

  void note_link(const fs::path& link) {
    std::error_code failure;
    const fs::path target = fs::canonical(link, failure);
    const auto holds_target = [&](const fs::path& root) {
      return *target.lexically_relative(root).begin() != "..";
    };
    if (!failure && std::ranges::none_of(roots_, holds_target) &&
        (fs::is_directory(target) || (link.has_extension() && language_of_path(link.string()) != nullptr))) {
      list_.skipped.push_back({shown(link), "it links to somewhere outside the given paths"});
    }
  }

  // Outside git. Paths are relative to `root`.
  void walk(const fs::path& root, const std::string& prefix, std::vector<std::string>& found) {
    std::error_code failure;
    for (const fs::directory_entry& entry : fs::directory_iterator(root / prefix, failure)) {
      const std::string name = prefix + entry.path().filename().string();
      const bool is_folder = !entry.is_symlink() && entry.is_directory();
      if (is_folder && !fs::exists(entry.path() / ".git", failure)) {
        if (entry.path().filename() != ".git") walk(root, name + "/", found);
      } else {
        found.push_back(name);
      }
    }
    if (failure) list_.skipped.push_back({shown(root / prefix), failure.message()});
  }

  void add_folder(const fs::path& root, ListedFile::Origin inherited) {
    const std::unique_ptr<Repository> repository = Repository::around(root);
    std::vector<std::string> names = repository ? repository->list_work_tree() : std::vector<std::string>();
    const bool is_tracked = !names.empty();
    if (!is_tracked) walk(root, "", names);
    std::ranges::sort(names);
    std::erase_if(names, [&](const std::string& name) {
      std::error_code ignored;
      const fs::file_status status = fs::symlink_status(root / name, ignored);
      if (fs::is_symlink(status)) note_link(root / name);
      // A submodule is vendored; a repository in a plain folder is not.
      if (fs::is_directory(status) && name != "./")
        add_folder(root / name, is_tracked ? ListedFile::Foreign : inherited);
      return !fs::is_regular_file(status);
    });
    const bool is_home = !home_.empty() && *root.lexically_relative(home_).begin() != "..";
    const fs::path top = is_home ? home_ : is_tracked ? repository->work_tree() : root;
    const Settings none;
    const FileKinds kinds(is_home ? settings_ : none, [&](const std::string& path) {
      std::error_code ignored;
      return fs::is_regular_file(fs::symlink_status(top / path, ignored))
                 ? read_file(top / path, limits::kFileBytes)
                 : "";
    });
    const auto as_prefix = [](const fs::path& folder) { return folder == "." ? "" : (folder / "").string(); };
    const std::string from_top = as_prefix(root.lexically_relative(top).lexically_normal());
    const fs::path from_here = shown(root);
    for (const std::string& name : names)
      add_file(list_, kinds, from_top + name, name,
               {(from_here / name).lexically_normal().string(), inherited});
  }

  const Settings& settings_;
  fs::path home_;
  fs::path here_;
  std::vector<fs::path> roots_;
  FileList list_;
};

}  // namespace

FileList list_source_files(const std::vector<std::string>& paths, const Settings& settings,
                           const fs::path& home) {
  return Lister(paths, settings, home).list();
}

FileList list_past_files(const std::vector<std::string>& paths, const Settings& settings,
                         Repository& repository, const std::string& revision) {
  const fs::path here = fs::canonical(fs::current_path());
  std::vector<fs::path> roots;
  roots.reserve(paths.size());
  for (const std::string& path : paths) roots.push_back(fs::canonical(path));
  FileList list;
  const std::string commit = repository.resolve(revision);
  const FileChanges unchanged;
  Sources sources(repository, settings);
  const Snapshot snapshot(sources, commit, unchanged);
  for (const TreeEntry& entry : repository.list_tree(commit)) {
    const fs::path path = repository.work_tree() / entry.path;
    const auto root = std::ranges::find_if(
        roots, [&](const fs::path& folder) { return *path.lexically_relative(folder).begin() != ".."; });
    // A file that is gone may have moved into the paths.
    if (language_of_path(entry.path) == nullptr || (root == roots.end() && fs::exists(path))) continue;
    const std::string name = root == roots.end() ? entry.path : path.lexically_relative(*root).string();
    add_file(list, snapshot.kinds(), entry.path, name,
             {.path = path.lexically_relative(here).string(), .blob = entry.blob});
  }
  return list;
}

}  // namespace dejabug
