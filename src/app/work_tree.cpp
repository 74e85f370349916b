#include "app/work_tree.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace dejabug {

namespace fs = std::filesystem;

WorkTree::WorkTree(Project& project) : project_(project) {
  if (project.repository.work_tree().empty()) throw Error("this repository has no work tree");
}

WorkTree::Draft WorkTree::read(const std::string& path) {
  // A second write so soon after the first may leave the same time.
  constexpr auto kClockStep = std::chrono::seconds(2);
  const fs::path file = project_.repository.work_tree() / path;
  std::error_code failure;
  if (!fs::is_regular_file(fs::symlink_status(file, failure))) return {};
  Draft draft{"", fs::last_write_time(file, failure), fs::file_size(file, failure)};
  if (const auto known = drafts_.find(path);
      known != drafts_.end() && known->second.written == draft.written && known->second.size == draft.size)
    return drafts_.extract(known).mapped();
  if (draft.written + kClockStep > fs::file_time_type::clock::now()) draft.written = {};
  // Of a file without an extension, such as a built program, the start is enough to tell that it is no code.
  const bool is_data = language_of_path(path) == &unknown_script() && !read_file(file, 2).starts_with("#!");
  draft.object = project_.sources.add_draft(is_data ? "" : read_file(file, limits::kFileBytes + 1));
  return draft;
}

Subject WorkTree::subject(const Buffers& buffers) {
  Repository& repository = project_.repository;
  Subject subject{.tips = project_.head()};
  subject.base = subject.tips.empty() ? "" : subject.tips.front();
  FileChanges& files = subject.files;
  files = changes_on_disk(repository, subject.base);
  for (const auto& [path, text] : buffers) {
    const auto at = std::ranges::lower_bound(files, path, {}, &FileChange::path);
    if (at != files.end() && at->path == path) continue;
    const std::optional<GitObject> old =
        subject.base.empty() ? std::nullopt : repository.read(subject.base + ":" + path, limits::kFileBytes);
    files.insert(at, {path, {old ? old->id : ""}});
  }
  std::map<std::string, Draft> drafts;
  for (FileChange& change : files) {
    const auto buffer = buffers.find(change.path);
    const bool is_needed =
        language_of_path(change.path) != nullptr || fs::path(change.path).filename() == ".gitattributes";
    // Of another file, it only matters that it has changed.
    change.new_blob = !is_needed
                          ? change.old_blobs.front()
                          : (drafts[change.path] = buffer != buffers.end()
                                                       ? Draft{project_.sources.add_draft(buffer->second)}
                                                       : read(change.path))
                                .object;
  }
  for (const auto& [path, draft] : std::exchange(drafts_, std::move(drafts)))
    project_.sources.forget_draft(draft.object);
  return subject;
}

Subject find_work_tree(Project& project, const std::vector<std::string>& histories) {
  Subject subject = WorkTree(project).subject();
  for (const std::string& history : histories) subject.tips.push_back(project.repository.resolve(history));
  return subject;
}

}  // namespace dejabug
