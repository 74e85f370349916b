#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/lazy.h"
#include "changes/sources.h"
#include "upstream/atoms.h"

namespace dejabug {

// A file as atoms.
struct AtomFile {
  AtomFile(std::string file_path, std::shared_ptr<const SourceFile> file);

  // The atoms of the member that holds this one, or else of the code between two members.
  Range segment_around(uint32_t atom) const;
  // From 1, both included. An empty range gives the line of the atom before it.
  std::pair<uint32_t, uint32_t> lines_of(Range range) const;

  std::string path;
  std::shared_ptr<const SourceFile> source;
  Atoms atoms;
  std::vector<uint32_t> lines;             // See `line_starts`.
  std::multimap<uint32_t, Range> members;  // Their atoms, by heading.
  std::vector<uint32_t> borders;           // The atoms at which a member starts or has ended.
};

// The source files in which fixes are looked for. Thread-safe.
class AtomTree {
 public:
  struct Entry {
    std::string path;
    std::function<std::shared_ptr<const SourceFile>()> read;
    bool in_tests = false;
  };

  explicit AtomTree(std::vector<Entry> entries);

  size_t size() const { return entries_.size(); }
  const Entry& entry(size_t number) const { return entries_[number]; }
  // It is read when it is first asked for.
  const AtomFile& file(size_t number) const;

  // The files of the same name whose paths end most like this one.
  std::vector<size_t> namesakes(std::string_view path) const;
  // The files outside tests that have most of these atoms' rare words, best first. Each reads all files.
  std::vector<size_t> richest_in(AtomSpan atoms, size_t count) const;
  // The one that shares most of its words with a whole file, if there is one.
  std::vector<size_t> renamed(AtomSpan file) const;
  bool has_word(uint32_t hash) const { return holders().contains(hash); }

 private:
  using Holders = absl::flat_hash_map<uint32_t, std::vector<uint32_t>>;

  const Holders& holders() const;

  std::vector<Entry> entries_;
  std::multimap<std::string_view, size_t> by_name_;
  std::vector<Lazy<AtomFile>> files_;
  Lazy<Holders> holders_;
};

// The files of a commit at or under `paths`, which are from the root; all if there is none.
AtomTree tree_of_commit(Sources& sources, const std::string& commit,
                        const std::vector<std::string>& paths = {});

// How many whole parts two paths share at their ends.
size_t shared_ending(std::string_view a, std::string_view b);

}  // namespace dejabug
