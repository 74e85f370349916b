#include "changes/sources.h"

#include "base/hash.h"
#include "base/limits.h"
#include "base/progress.h"

namespace dejabug {

void notice_skipped(const std::vector<Skipped>& skipped) {
  if (skipped.empty()) return;
  notice(fmt::format("skipped {}: {}{}", skipped.front().path, skipped.front().reason,
                     skipped.size() > 1 ? fmt::format(", and {} more", skipped.size() - 1) : ""));
}

SourceFile Sources::load(const std::string& object, const Language& language) {
  if (const auto draft = drafts_.find(object); draft != drafts_.end())
    return SourceFile::from_bytes(language, draft->second);
  std::optional<GitObject> blob =
      missing_.contains(object) ? std::nullopt : repository_.read(object, limits::kFileBytes);
  if (blob && blob->size <= limits::kFileBytes)
    return SourceFile::from_bytes(language, std::move(blob->content));
  if (&language == &unknown_script()) return {.unusable = std::string(kNoCode)};
  return blob ? SourceFile::too_large() : SourceFile{.unusable = std::string(kMissingBlob)};
}

std::shared_ptr<const SourceFile> Sources::file(const std::string& object, const Language& language) {
  if (missing_.contains(object)) return std::make_shared<SourceFile>(load(object, language));
  return files_.get(hash_bytes(object, hash_bytes(language.name)), [&] { return load(object, language); });
}

std::string Sources::add_draft(const std::string& content) {
  return drafts_.emplace(fmt::format("draft {:016x}", hash_bytes(content)), content)->first;
}

void Sources::forget_draft(const std::string& object) {
  if (const auto draft = drafts_.find(object); draft != drafts_.end()) drafts_.erase(draft);
}

std::optional<std::string> Sources::bytes(const std::string& object) {
  if (const auto draft = drafts_.find(object); draft != drafts_.end()) return draft->second;
  std::optional<GitObject> blob = repository_.read(object, limits::kFileBytes);
  return blob && blob->size <= limits::kFileBytes ? std::optional(std::move(blob->content)) : std::nullopt;
}

void Sources::set_memory(Memory memory) {
  const bool is_small = memory == Memory::Small;
  files_.restart(is_small ? 3 << 20 : kFileCacheBytes);
  members_.restart(is_small ? 2 << 20 : kMemberCacheBytes);
  pieces_.restart(is_small ? 1 << 20 : kPieceCacheBytes);
}

void Sources::extract(const SourceFile& file, const Member& member, Extraction& into) {
  if (!member.may_hold_unit) return;
  into.append(
      *members_.get(
          member.key,
          [&] { return extract_member(*file.language, file.text, file.outline, member, {&pieces_}); }),
      member);
}

Extraction Sources::functions(const SourceFile& file, std::string_view word) {
  Extraction found;
  for (const Member& member : file.outline.members) {
    if (std::string_view(file.text).substr(member.bytes.begin, member.bytes.size()).find(word) !=
        std::string_view::npos) {
      extract(file, member, found);
    }
  }
  if (file.outline.members.empty() || !doubts_cut(*file.language, found)) return found;
  return *members_.get(hash_bytes(file.text, hash_bytes(file.language->name)), [&] {
    Extraction all;
    for (const Member& member : file.outline.members) extract(file, member, all);
    return settle(*file.language, file.text, std::move(all));
  });
}

}  // namespace dejabug
