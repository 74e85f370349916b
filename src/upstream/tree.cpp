#include "upstream/tree.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace dejabug {
namespace {

std::string_view file_name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::vector<uint32_t> distinct_words(AtomSpan atoms) {
  absl::flat_hash_set<uint32_t> seen;
  std::vector<uint32_t> words;
  for (const Atom& atom : atoms) {
    if (atom.kind >= Atom::Literal && seen.insert(atom.hash).second) words.push_back(atom.hash);
  }
  return words;
}

}  // namespace

AtomFile::AtomFile(std::string file_path, std::shared_ptr<const SourceFile> file)
    : path(std::move(file_path)), source(std::move(file)), lines(line_starts(source->text)), borders{0} {
  if (source->language != nullptr) atoms = atoms_of(*source->language, source->text);
  for (const Member& member : source->outline.members) {
    const Range range = atoms_within(atoms, member.bytes);
    if (range.begin < borders.back()) continue;  // A macro inside a function.
    borders.insert(borders.end(), {range.begin, range.end});
    members.emplace(heading_of(slice_of(atoms, range)), range);
  }
  borders.push_back(static_cast<uint32_t>(atoms.size()));
}

Range AtomFile::segment_around(uint32_t atom) const {
  const auto end = std::upper_bound(borders.begin(), borders.end() - 1, atom);
  return {*(end - 1), *end};
}

std::pair<uint32_t, uint32_t> AtomFile::lines_of(Range range) const {
  const uint32_t last = std::max(range.end, 1U) - 1;
  return {line_at(lines, atoms[std::min(range.begin, last)].offset) + 1,
          line_at(lines, atoms[last].offset) + 1};
}

AtomTree::AtomTree(std::vector<Entry> entries) : entries_(std::move(entries)), files_(entries_.size()) {
  for (size_t i = 0; i < entries_.size(); ++i) by_name_.emplace(file_name_of(entries_[i].path), i);
}

const AtomFile& AtomTree::file(size_t number) const {
  return files_[number].get([&] { return AtomFile(entries_[number].path, entries_[number].read()); });
}

std::vector<size_t> AtomTree::namesakes(std::string_view path) const {
  constexpr size_t kMost = 8;
  std::vector<size_t> best;
  size_t longest = 0;
  for (auto [named, end] = by_name_.equal_range(file_name_of(path)); named != end; ++named) {
    const std::string& other = entries_[named->second].path;
    const size_t shared = shared_ending(path, other) + static_cast<size_t>(path == other);
    if (shared > longest) best.clear();
    longest = std::max(longest, shared);
    if (shared == longest && best.size() < kMost) best.push_back(named->second);
  }
  return best;
}

const AtomTree::Holders& AtomTree::holders() const {
  return holders_.get([&] {
    std::vector<std::vector<uint32_t>> words(size());
    tbb::parallel_for(size_t{0}, size(), [&](size_t i) {
      if (!entries_[i].in_tests) words[i] = distinct_words(file(i).atoms);
    });
    Holders found;
    for (uint32_t i = 0; i < size(); ++i) {
      for (const uint32_t word : words[i]) found[word].push_back(i);
    }
    return found;
  });
}

std::vector<size_t> AtomTree::richest_in(AtomSpan atoms, size_t count) const {
  constexpr size_t kCommonWord = 300;  // Files.
  absl::flat_hash_map<uint32_t, double> scores;
  for (const uint32_t word : distinct_words(atoms)) {
    const auto found = holders().find(word);
    if (found == holders().end() || found->second.size() > kCommonWord) continue;
    const double rarity = 1 / std::sqrt(static_cast<double>(found->second.size()));
    for (const uint32_t number : found->second) scores[number] += rarity;
  }
  std::vector<std::pair<double, size_t>> ranked;
  ranked.reserve(scores.size());
  for (const auto& [number, score] : scores) ranked.emplace_back(-score, number);
  std::ranges::sort(ranked);
  std::vector<size_t> best;
  for (size_t i = 0; i < std::min(count, ranked.size()); ++i) best.push_back(ranked[i].second);
  return best;
}

std::vector<size_t> AtomTree::renamed(AtomSpan file) const {
  const std::vector<uint32_t> words = distinct_words(file);
  for (const size_t number : richest_in(file, 3)) {
    const auto has = [&](uint32_t word) {
      return has_word(word) && std::ranges::binary_search(holders().at(word), number);
    };
    const auto shared = static_cast<size_t>(std::ranges::count_if(words, has));
    if (3 * shared >= 2 * words.size() && 2 * shared >= distinct_words(this->file(number).atoms).size())
      return {number};
  }
  return {};
}

AtomTree tree_of_commit(Sources& sources, const std::string& commit, const std::vector<std::string>& paths) {
  std::vector<AtomTree::Entry> entries;
  for (TreeEntry& entry : sources.repository().list_tree(commit)) {
    const Language* language = language_of_path(entry.path);
    const auto holds = [&](const std::string& path) { return (entry.path + "/").starts_with(path + "/"); };
    const auto root = std::ranges::find_if(paths, holds);
    if (language == nullptr || (!paths.empty() && root == paths.end())) continue;
    const bool in_tests = sources.kinds().is_of_tests(entry.path.substr(paths.empty() ? 0 : root->size()));
    entries.push_back({std::move(entry.path),
                       [&sources, language, blob = entry.blob] { return sources.file(blob, *language); },
                       in_tests});
  }
  return AtomTree(std::move(entries));
}

size_t shared_ending(std::string_view a, std::string_view b) {
  size_t shared = 0;
  for (; !a.empty() && file_name_of(a) == file_name_of(b); ++shared) {
    const size_t part = file_name_of(a).size() + 1;
    a.remove_suffix(std::min(part, a.size()));
    b.remove_suffix(std::min(part, b.size()));
  }
  return shared;
}

}  // namespace dejabug
