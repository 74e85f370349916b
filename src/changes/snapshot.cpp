#include "changes/snapshot.h"

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "syntax/definition.h"

namespace dejabug {

std::string Snapshot::object_of(const std::string& path) const {
  const auto change = std::ranges::lower_bound(changes_, path, {}, &FileChange::path);
  if (change != changes_.end() && change->path == path) return change->new_blob;
  return base_.empty() ? "" : fmt::format("{}:{}", base_, path);
}

std::string Snapshot::text(const std::string& path) const {
  const std::string object = object_of(path);
  return object.empty()
             ? ""
             : sources_.repository().read(object, limits::kFileBytes).value_or(GitObject()).content;
}

std::shared_ptr<const SourceFile> Snapshot::file(const std::string& path) const {
  const Language* language = language_of_path(path);
  const std::string object = object_of(path);
  if (language == nullptr || object.empty()) return nullptr;
  auto found = sources_.file(object, *language);
  return found->unusable.empty() ? found : nullptr;
}

bool Snapshot::defines(const std::string& path, std::string_view function) const {
  const std::shared_ptr<const SourceFile> source = file(path);
  if (!source) return false;
  const auto has_name = [&](const PlacedFunction& placed) { return placed && placed->name == function; };
  return std::ranges::any_of(sources_.functions(*source).functions, has_name) ||
         std::ranges::any_of(source->outline.members, [&](const Member& member) {
           return member.assigns && has_name(read_definition(*source->language, source->text, member));
         });
}

std::vector<std::string> Snapshot::paths_ending(const std::string& parts) const {
  const auto name_of = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
  std::call_once(listed_, [&] {
    std::set<std::string> paths;
    for (TreeEntry& entry : base_.empty() ? std::vector<TreeEntry>() : sources_.repository().list_tree(base_))
      paths.insert(std::move(entry.path));
    for (const FileChange& change : changes_) {
      if (change.new_blob.empty()) {
        paths.erase(change.path);
      } else {
        paths.insert(change.path);
      }
    }
    for (const std::string& path : paths) paths_.emplace(name_of(path), path);
  });
  std::vector<std::string> found;
  for (auto [entry, end] = paths_.equal_range(name_of(parts)); entry != end; ++entry) {
    if (("/" + entry->second).ends_with("/" + parts)) found.push_back(entry->second);
  }
  return found;
}

}  // namespace dejabug
