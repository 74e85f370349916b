#include "changes/changeset.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "changes/pairing.h"
#include "syntax/definition.h"

namespace dejabug {
namespace {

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

  void subtract(Sources& sources, const Side& other) {
    absl::flat_hash_map<uint64_t, int> shared;
    for (const Member& member : other.file->outline.members) ++shared[member.key];
    for (const Member& member : file->outline.members) {
      if (shared[member.key]-- > 0) continue;
      const size_t functions_before = own.functions.size();
      sources.extract(*file, member, own);
      if (own.functions.size() > functions_before) continue;
      has_own_data |= member.assigns;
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
  bool is_source = false;
  bool is_generated = false;
};

FileDifference compare_file(Sources& sources, const FileChange& change, size_t parent, TestFiles test_files) {
  const Language* language = language_of_path(change.path);
  if (language == nullptr || (test_files == TestFiles::Ignore && is_test_path(change.path))) return {};
  if (change.unmerged) return {.unusable = "it has unresolved conflicts", .is_source = true};
  if (change.old_blobs[parent] == change.new_blob) return {};
  FileDifference difference{.is_source = true};
  Side& before = difference.before;
  Side& after = difference.after;
  before.read(sources, change.old_blobs[parent], *language);
  after.read(sources, change.new_blob, *language);
  if (after.file->generated || (change.new_blob.empty() && before.file->generated)) {
    return {.unusable = std::string(kGenerated), .is_source = true, .is_generated = true};
  }
  // Without the old version, old code would pass for new.
  if (before.file->unusable == kMissingBlob || after.file->unusable == kMissingBlob) {
    return {
        .unusable = std::string(kMissingBlob),
        .missing_blob = before.file->unusable == kMissingBlob ? change.old_blobs[parent] : change.new_blob,
        .is_source = true};
  }
  if (!after.file->unusable.empty()) return {.unusable = after.file->unusable, .is_source = true};
  before.subtract(sources, after);
  after.subtract(sources, before);
  if (!before.without_functions.empty() && !after.without_functions.empty() && !is_test_path(change.path)) {
    before.read_definitions();
    after.read_definitions();
  }
  before.file.reset();
  after.file.reset();
  return difference;
}

void note_file(Changeset& changeset, const FileChange& change, const FileDifference& difference) {
  if (!difference.is_source) return;
  if (!difference.unusable.empty()) changeset.skipped.push_back({change.path, difference.unusable});
  ++(difference.unusable.empty() || difference.is_generated ? changeset.readable_files
                                                            : changeset.unreadable_files);
  if (!difference.missing_blob.empty()) changeset.missing_blobs.push_back(difference.missing_blob);
  changeset.changes_data |=
      difference.before.has_own_data && difference.after.has_own_data && !is_test_path(change.path);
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

std::vector<FunctionChange> against_parent(Sources& sources, Changeset& changeset, uint32_t parent,
                                           TestFiles test_files) {
  const FileChanges& files = changeset.files;
  std::vector<FileDifference> differences(files.size());
  tbb::parallel_for(size_t{0}, files.size(),
                    [&](size_t i) { differences[i] = compare_file(sources, files[i], parent, test_files); });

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
    FunctionChange change{.path = files[(after ? after : before)->file].path, .parent = parent};
    change.old_path = before != nullptr ? files[before->file].path : change.path;
    if (before != nullptr) change.before = before->placed;
    if (after != nullptr) change.after = after->placed;
    if (change.is_move() && change.path == change.old_path) continue;
    change.in_tests = is_test(change.path, (change.after ? change.after : change.before)->name);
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

Changeset read_changeset(Sources& sources, FileChanges files, TestFiles test_files) {
  Changeset changeset{.files = std::move(files)};
  const size_t parents = changeset.files.empty() ? 0 : changeset.files.front().old_blobs.size();
  std::vector<FunctionChange>& changes = changeset.functions;
  for (uint32_t parent = 0; parent < parents; ++parent) {
    std::ranges::move(against_parent(sources, changeset, parent, test_files), std::back_inserter(changes));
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
