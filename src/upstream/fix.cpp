#include "upstream/fix.h"

#include <algorithm>

#include "base/pattern.h"

namespace dejabug {

namespace {

// 0 for the product, 1 for an example and 2 for a test.
int remoteness_of(const std::string& path, const FileKinds& kinds) {
  return kinds.is_of_tests(path) ? 2 : kinds.of_path(path) == FileKind::Example ? 1 : 0;
}

// A generated file counts only if it is all that the fix changes.
void read_file_pieces(UpstreamFix& fix, Sources& sources, const FileChange& change, size_t changed_files) {
  const auto read = [&](const std::string& blob) {
    return blob.empty() ? std::make_shared<const SourceFile>()
                        : sources.file(blob, *language_of_path(change.path));
  };
  const auto before = read(change.old_blobs.front());
  const auto after = read(change.new_blob);
  if (!before->is_code() || !after->is_code()) return;
  if (!before->unusable.empty() || !after->unusable.empty()) {
    fix.unread.push_back({change.path, (before->unusable.empty() ? after : before)->unusable});
  } else if (before->text != after->text &&
             (changed_files == 1 || !looks_generated((change.new_blob.empty() ? before : after)->text))) {
    std::ranges::move(pieces_between(change.path, *before, *after), std::back_inserter(fix.pieces));
  }
}

}  // namespace

bool UpstreamFix::is_for_security() const {
  static const Pattern words(
      R"((?i)\bvulnerab|\bsecurity (?:fix|issue|bug|hole|flaw|problem)|^\W*security\W*[:\]])");
  return !advisories.empty() || words.found_in(commit.subject());
}

void read_pieces(UpstreamFix& fix, Sources& sources, const FileChanges& files) {
  // Tests are most of many fixes, so they are read only if nothing else is there.
  const int furthest = fix.is_by_message ? 0 : 2;
  for (int remoteness = 0; remoteness <= furthest && fix.pieces.empty() && fix.unread.empty(); ++remoteness) {
    for (const FileChange& change : files) {
      if (remoteness_of(change.path, sources.kinds()) != remoteness) continue;
      if (language_of_path(change.path) != nullptr) read_file_pieces(fix, sources, change, files.size());
      if (remoteness == 0 && is_in_other_language(change.path))
        fix.unread.push_back({change.path, std::string(kNoCode)});
    }
  }
}

void keep_telling_pieces(UpstreamFix& fix, const FileKinds& kinds) {
  const auto remoteness = [&](const Piece& piece) { return remoteness_of(piece.path, kinds); };
  if (fix.pieces.empty()) return;
  const int least =
      fix.unread.empty() ? remoteness(*std::ranges::min_element(fix.pieces, {}, remoteness)) : 0;
  std::erase_if(fix.pieces, [&](const Piece& piece) { return remoteness(piece) > least; });
}

}  // namespace dejabug
