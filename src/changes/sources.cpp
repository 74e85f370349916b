#include "changes/sources.h"

#include "base/hash.h"
#include "base/limits.h"

namespace dejabug {

std::shared_ptr<const SourceFile> Sources::file(const std::string& object, const Language& language) {
  if (missing_.contains(object))
    return std::make_shared<SourceFile>(SourceFile{.unusable = std::string(kMissingBlob)});
  return files_.get(hash_bytes(object, hash_bytes(language.name)), [&] {
    if (drafts_.contains(object)) return SourceFile::from_bytes(language, drafts_.at(object));
    std::optional<GitObject> blob = repository_.read(object, limits::kFileBytes);
    if (!blob) return SourceFile{.unusable = std::string(kMissingBlob)};
    if (blob->size > limits::kFileBytes) return SourceFile::too_large();
    return SourceFile::from_bytes(language, std::move(blob->content));
  });
}

std::string Sources::add_draft(const std::string& content) {
  return drafts_.emplace(fmt::format("draft {:016x}", hash_bytes(content)), content).first->first;
}

void Sources::extract(const SourceFile& file, const Member& member, Extraction& into) {
  if (!member.may_hold_function) return;
  into.append(*members_.get(
                  member.key,
                  [&] { return extract_member(*file.language, file.text, file.outline, member, &pieces_); }),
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
  return found;
}

}  // namespace dejabug
