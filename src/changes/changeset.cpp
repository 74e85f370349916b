#include "changes/changeset.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "base/pattern.h"
#include "changes/pairing.h"
#include "syntax/definition.h"

namespace dejabug {
namespace {

// It changes along with fixes, and is none.
bool is_version_number(std::string_view constant) {
  static const Pattern word(R"((?:^|[^A-Za-z])(?i:version)|[a-z]Version)");
  return word.found_in(constant);
}

// One version of a file, and what it has that the other lacks.
struct Side {
  std::shared_ptr<const SourceFile> file = std::make_shared<SourceFile>();
  Extraction own;
  std::vector<const Member*> without_functions;
  std::vector<FileFunction> definitions;
  bool has_own_data = false;

  void read(Sources& sources, const std::string& blob, const Language& language) {
    if (!blob.empty()) file = sources.file(blob, language);
  }

  bool doubts_cut() const { return file->language != nullptr && dejabug::doubts_cut(*file->language, own); }

  void subtract(Sources& sources, const Side& other) {
    absl::flat_hash_map<uint64_t, int> shared;
    for (const Member& member : other.file->outline.members) ++shared[member.key];
    for (const Member& member : file->outline.members) {
      if (shared[member.key]-- > 0) continue;
      const size_t functions_before = own.functions.size();
      sources.extract(*file, member, own);
      for (const PlacedFunction& unit : std::span(own.functions).subspan(functions_before))
        has_own_data |= unit->kind == Function::Data && !is_version_number(unit->short_name());
      if (own.functions.size() > functions_before) continue;
      has_own_data |= !member.may_hold_unit;  // A macro.
      without_functions.push_back(&member);
    }
  }

  void read_definitions() {
    for (const Member* member : without_functions) {
      if (PlacedFunction placed = read_definition(*file->language, file->text, *member))
        definitions.push_back({0, std::move(placed)});
    }
  }
};

struct FileDifference {
  Side before;
  Side after;
  std::string unusable;
  std::string missing_blob;
  FileKind kind = FileKind::NoCode;
  bool is_opened = true;
};

bool is_wanted(FileKind kind, TestFiles test_files) {
  return is_reviewed(kind) || (kind == FileKind::Test && test_files == TestFiles::Read);
}

FileDifference compare_file(Sources& sources, const FileKinds& kinds, const FileChange& change, size_t parent,
                            TestFiles test_files) {
  if (change.old_blobs[parent] == change.new_blob && !change.unmerged) return {};
  const FileKind kind = kinds.of_path(change.path);
  if (!is_wanted(kind, test_files)) return {.kind = kind, .is_opened = false};
  const Language& language = *language_of_path(change.path);
  if (change.unmerged)
    return {.unusable = "it has unresolved conflicts",
            .kind = &language == &unknown_script() ? FileKind::NoCode : kind};
  FileDifference difference;
  Side& before = difference.before;
  Side& after = difference.after;
  before.read(sources, change.old_blobs[parent], language);
  after.read(sources, change.new_blob, language);
  const bool is_gone =
      change.new_blob.empty() || (!after.file->is_code() && before.file->language != nullptr);
  difference.kind = kinds.of_file(change.path, kind, *(is_gone ? before : after).file);
  if (difference.kind == FileKind::Generated)
    return {.unusable = std::string(kGenerated), .kind = difference.kind};
  if (difference.kind != kind) return {.kind = difference.kind};
  // Without the old version, old code would pass for new.
  if (before.file->unusable == kMissingBlob || after.file->unusable == kMissingBlob) {
    return {
        .unusable = std::string(kMissingBlob),
        .missing_blob = before.file->unusable == kMissingBlob ? change.old_blobs[parent] : change.new_blob,
        .kind = kind};
  }
  if (!is_gone && !after.file->unusable.empty()) return {.unusable = after.file->unusable, .kind = kind};
  before.subtract(sources, after);
  after.subtract(sources, before);
  if (before.doubts_cut() || after.doubts_cut()) {
    before.own = sources.functions(*before.file);
    after.own = sources.functions(*after.file);
  }
  if (!before.without_functions.empty() && !after.without_functions.empty() && kind != FileKind::Test) {
    before.read_definitions();
    after.read_definitions();
  }
  before.file.reset();
  after.file.reset();
  return difference;
}

void note_file(Changeset& changeset, const FileChange& change, const FileDifference& difference) {
  if (!difference.is_opened || !is_wanted(difference.kind, TestFiles::Read))
    changeset.left_out.add(difference.kind, difference.is_opened ? "." : change.path);
  if (!difference.is_opened || difference.kind == FileKind::NoCode ||
      difference.kind == FileKind::OtherLanguage)
    return;
  if (!difference.unusable.empty()) changeset.skipped.push_back({change.path, difference.unusable});
  if (difference.unusable.empty() || difference.kind == FileKind::Generated) ++changeset.readable_files;
  if (!difference.missing_blob.empty()) changeset.missing_blobs.push_back(difference.missing_blob);
  changeset.changes_data |=
      difference.before.has_own_data && difference.after.has_own_data && difference.kind != FileKind::Test;
  for (const auto& [before, after] :
       pair_functions(difference.before.definitions, difference.after.definitions)) {
    if (before != nullptr && after != nullptr &&
        before->placed->hashes(&Statement::key) != after->placed->hashes(&Statement::key))
      changeset.definitions.push_back({change.path, change.path, before->placed, after->placed});
  }
  for (const Problem& problem : difference.after.own.problems) {
    changeset.skipped.push_back({change.path, problem.describe()});
  }
}

std::vector<FunctionChange> against_parent(Sources& sources, const FileKinds& kinds, Changeset& changeset,
                                           uint32_t parent, TestFiles test_files) {
  const FileChanges& files = changeset.files;
  std::vector<FileDifference> differences(files.size());
  tbb::parallel_for(size_t{0}, files.size(), [&](size_t i) {
    differences[i] = compare_file(sources, kinds, files[i], parent, test_files);
  });

  std::vector<FileFunction> removed;
  std::vector<FileFunction> added;
  for (uint32_t i = 0; i < files.size(); ++i) {
    if (parent == 0) note_file(changeset, files[i], differences[i]);
    for (PlacedFunction& placed : differences[i].before.own.functions)
      removed.push_back({i, std::move(placed)});
    for (PlacedFunction& placed : differences[i].after.own.functions) added.push_back({i, std::move(placed)});
  }
  std::vector<FunctionChange> changes;
  for (const auto& [before, after] : pair_functions(removed, added)) {
    const uint32_t file = (after ? after : before)->file;
    FunctionChange change{.path = files[file].path, .parent = parent, .file_kind = differences[file].kind};
    change.old_path = before != nullptr ? files[before->file].path : change.path;
    if (before != nullptr) change.before = before->placed;
    if (after != nullptr) change.after = after->placed;
    if (change.is_move() && change.path == change.old_path) continue;
    change.in_tests = change.file_kind == FileKind::Test ||
                      is_in_test_module((change.after ? change.after : change.before)->name);
    if (!change.in_tests || test_files == TestFiles::Read) changes.push_back(std::move(change));
  }
  return changes;
}

void keep_what_no_parent_has(std::vector<FunctionChange>& changes, size_t parents) {
  absl::flat_hash_map<std::pair<std::string, uint32_t>, size_t> lacking_parents;
  for (const FunctionChange& change : changes) {
    if (change.after) ++lacking_parents[{change.path, change.after.offset}];
  }
  std::erase_if(changes, [&](const FunctionChange& change) {
    return !change.after || lacking_parents[{change.path, change.after.offset}] < parents;
  });
}

}  // namespace

bool FunctionChange::changes_behaviour() const {
  return std::ranges::any_of(edits, &Edit::matters);
}

std::vector<Range> written_statements(const FunctionChange& change) {
  if (!change.before) return {change.after->all_statements()};
  std::vector<Range> ranges;
  ranges.reserve(change.edits.size());
  for (const Edit& edit : change.edits) ranges.push_back(edit.added);
  return ranges;
}

const std::string* new_blob(const Changeset& changeset, std::string_view path) {
  const auto file = std::ranges::lower_bound(changeset.files, path, {}, &FileChange::path);
  return file != changeset.files.end() && file->path == path ? &file->new_blob : nullptr;
}

Changeset read_changeset(Sources& sources, const FileKinds& kinds, FileChanges files, TestFiles test_files) {
  Changeset changeset{.files = std::move(files)};
  const size_t parents = changeset.files.empty() ? 0 : changeset.files.front().old_blobs.size();
  std::vector<FunctionChange>& changes = changeset.functions;
  for (uint32_t parent = 0; parent < parents; ++parent) {
    std::ranges::move(against_parent(sources, kinds, changeset, parent, test_files),
                      std::back_inserter(changes));
  }
  if (parents > 1) {
    keep_what_no_parent_has(changes, parents);
    changeset.definitions.clear();
  }
  std::ranges::stable_sort(changes, {}, [](const FunctionChange& change) {
    return std::tuple<const std::string&, bool, uint32_t>(change.path, !change.after, change.after.offset);
  });
  tbb::parallel_for(tbb::blocked_range<size_t>(0, changes.size(), 16),
                    [&](const tbb::blocked_range<size_t>& range) {
                      for (FunctionChange& change : std::span(changes).subspan(range.begin(), range.size())) {
                        if (change.before && change.after && !change.is_move())
                          change.edits = edits_between(*change.before, *change.after);
                      }
                    });
  return changeset;
}

}  // namespace dejabug
