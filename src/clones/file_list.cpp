#include "clones/file_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/text.h"

namespace dejabug {
namespace {

namespace fs = std::filesystem;

class Lister {
 public:
  explicit Lister(const std::vector<std::string>& paths) : here_(fs::canonical(fs::current_path())) {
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
      } else if (language_of_path(root.string()) != nullptr) {
        list_.files.push_back({shown(root), ListedFile::Own});
      } else {
        list_.skipped.push_back({shown(root), "it is not in a language that dejabug reads"});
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
        (fs::is_directory(target) || language_of_path(link.string()) != nullptr)) {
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

  static std::vector<ListedFile::Origin> origins_by_attribute(const Repository& repository,
                                                              const std::vector<std::string>& names) {
    const std::string output =
        repository.run({"check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored"},
                       fmt::format("{}", fmt::join(names, std::string_view("\0", 1))));
    const std::vector<std::string_view> fields = split(output, '\0');
    std::vector<ListedFile::Origin> origins(names.size(), ListedFile::Unknown);
    for (size_t field = 2; field < fields.size() && field / 6 < origins.size(); field += 3) {
      ListedFile::Origin& origin = origins[field / 6];
      if (fields[field] == "set" || fields[field] == "true") origin = ListedFile::Foreign;
      if ((fields[field] == "unset" || fields[field] == "false") && origin == ListedFile::Unknown)
        origin = ListedFile::Own;
    }
    return origins;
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
      return !fs::is_regular_file(status) || language_of_path(name) == nullptr;
    });
    std::vector<ListedFile::Origin> origins(names.size(), inherited);
    if (is_tracked && !names.empty() && inherited == ListedFile::Unknown)
      origins = origins_by_attribute(*repository, names);
    const fs::path prefix = shown(root);
    for (size_t i = 0; i < names.size(); ++i) {
      if (origins[i] == ListedFile::Unknown && is_vendored_path(names[i])) origins[i] = ListedFile::Foreign;
      list_.files.push_back({(prefix / names[i]).lexically_normal().string(), origins[i],
                             is_test_path(names[i]) || is_example_path(names[i])});
    }
  }

  fs::path here_;
  std::vector<fs::path> roots_;
  FileList list_;
};

}  // namespace

FileList list_source_files(const std::vector<std::string>& paths) {
  return Lister(paths).list();
}

FileList list_past_files(const std::vector<std::string>& paths, Repository& repository,
                         const std::string& revision) {
  const fs::path here = fs::canonical(fs::current_path());
  std::vector<fs::path> roots;
  roots.reserve(paths.size());
  for (const std::string& path : paths) roots.push_back(fs::canonical(path));
  FileList list;
  for (const TreeEntry& entry : repository.list_tree(repository.resolve(revision))) {
    const fs::path path = repository.work_tree() / entry.path;
    const auto root = std::ranges::find_if(
        roots, [&](const fs::path& folder) { return *path.lexically_relative(folder).begin() != ".."; });
    // A file that is gone may have moved into the paths.
    if (language_of_path(entry.path) == nullptr || (root == roots.end() && fs::exists(path))) continue;
    const std::string name = root == roots.end() ? entry.path : path.lexically_relative(*root).string();
    list.files.push_back({path.lexically_relative(here).string(),
                          is_vendored_path(name) ? ListedFile::Foreign : ListedFile::Unknown,
                          is_test_path(name) || is_example_path(name), entry.blob});
  }
  return list;
}

}  // namespace dejabug
