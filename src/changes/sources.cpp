#include "changes/sources.h"

#include "base/hash.h"
#include "base/limits.h"

namespace dejabug {

SourceFile Sources::load(const std::string& object, const Language& language) {
  if (drafts_.contains(object)) return SourceFile::from_bytes(language, drafts_.at(object));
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
  return drafts_.emplace(fmt::format("draft {:016x}", hash_bytes(content)), content).first->first;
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
