#include "changes/snapshot.h"

#include <algorithm>

#include "syntax/definition.h"

namespace dejabug {

std::string Snapshot::object_of(const std::string& path) const {
  const auto change = std::ranges::lower_bound(changes_, path, {}, &FileChange::path);
  if (change != changes_.end() && change->path == path) return change->new_blob;
  return base_.empty() ? "" : fmt::format("{}:{}", base_, path);
}

std::string Snapshot::text(const std::string& path) const {
  const std::string object = object_of(path);
  return object.empty() ? "" : sources_.bytes(object).value_or("");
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

std::vector<TreeEntry> Snapshot::entries() const {
  std::vector<TreeEntry> entries =
      base_.empty() ? std::vector<TreeEntry>() : sources_.repository().list_tree(base_);
  std::erase_if(entries, [&](const TreeEntry& entry) {
    return std::ranges::binary_search(changes_, entry.path, {}, &FileChange::path);
  });
  for (const FileChange& change : changes_) {
    if (!change.new_blob.empty()) entries.push_back({change.path, change.new_blob});
  }
  std::ranges::sort(entries, {}, &TreeEntry::path);
  return entries;
}

std::vector<std::string> Snapshot::paths_ending(const std::string& parts) const {
  const auto name_of = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
  std::call_once(listed_, [&] {
    for (const TreeEntry& entry : entries()) paths_.emplace(name_of(entry.path), entry.path);
  });
  std::vector<std::string> found;
  for (auto [entry, end] = paths_.equal_range(name_of(parts)); entry != end; ++entry) {
    if (("/" + entry->second).ends_with("/" + parts)) found.push_back(entry->second);
  }
  return found;
}

}  // namespace dejabug
