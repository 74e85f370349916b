#pragma once

#include <string>
#include <vector>

#include "changes/edit.h"
#include "changes/sources.h"
#include "git/file_changes.h"

namespace dejabug {

// One function before and after a change. `before` is empty if it is new, `after` if it was deleted.
struct FunctionChange {
  std::string path;
  std::string old_path;
  PlacedFunction before;
  PlacedFunction after;
  std::vector<Edit> edits;  // Where both exist.
  uint32_t parent = 0;      // Which parent of a merge `before` comes from.
  FileKind file_kind = FileKind::Product;
  bool in_tests = false;

  bool is_move() const { return before && after && before->content == after->content; }
  bool writes_code() const { return after && !is_move() && parent == 0; }
  bool changes_behaviour() const;
  // Whether it is of a constant or table, not of code that runs.
  bool is_data() const { return (after ? after : before)->kind == Function::Data; }
};

// The statements that a change wrote, as ranges of the new version; an empty one marks a deletion.
std::vector<Range> written_statements(const FunctionChange& change);

struct Changeset {
  FileChanges files;
  // By path and line. Of a merge, only the functions that no parent has, once for each parent.
  std::vector<FunctionChange> functions;
  // The product's types and macros that it edits; none in a merge. They have no `edits`.
  std::vector<FunctionChange> definitions;
  std::vector<Skipped> skipped;
  LeftOut left_out;
  size_t readable_files = 0;
  std::vector<std::string> missing_blobs;
  bool changes_data = false;  // It gave a field, constant or table of the product another value.
};

// The new content of a file that the changeset touches: empty if deleted, null if untouched.
const std::string* new_blob(const Changeset& changeset, std::string_view path);

enum class TestFiles : uint8_t { Read, Ignore };

// Follows functions across renames and moves, within and between files. The result depends on the blobs
// and the kinds alone.
Changeset read_changeset(Sources& sources, const FileKinds& kinds, FileChanges files, TestFiles test_files);

}  // namespace dejabug
