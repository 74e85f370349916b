#include "history/history.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/hash.h"
#include "base/pattern.h"
#include "history/steps.h"

namespace dejabug {
namespace {

constexpr size_t kSha1Bytes = 20;

std::array<uint8_t, 32> to_bytes(std::string_view id) {
  std::array<uint8_t, 32> bytes{};
  const std::string raw = absl::HexStringToBytes({id.data(), std::min(id.size(), 2 * bytes.size())});
  std::ranges::copy(raw, bytes.begin());
  return bytes;
}

uint64_t key_of(const std::array<uint8_t, 32>& id) {
  return hash_bytes({reinterpret_cast<const char*>(id.data()), id.size()});
}

uint32_t size_of(const auto& table) {
  return static_cast<uint32_t>(table.size());
}

uint32_t lookup(const absl::flat_hash_map<uint64_t, uint32_t>& numbers, uint64_t key) {
  const auto found = numbers.find(key);
  return found == numbers.end() ? kNone : found->second;
}

std::string reverted_id(const std::string& message) {
  static const Pattern pattern(R"((?i)\breverts? (?:commit )?([0-9a-f]{40,64})\b)");
  std::string id;
  RE2::PartialMatch(message, pattern, &id);
  return id;
}

}  // namespace

std::pair<uint32_t, uint32_t> edit_hashes(const FunctionChange& change) {
  // Sums, so that the order in which a diff met the statements does not count.
  const auto sums = [&](uint32_t Statement::* hash) {
    uint32_t removed = 0;
    uint32_t added = 0;
    for (const Edit& edit : change.edits) {
      if (!edit.matters()) continue;
      for (uint32_t i = edit.removed.begin; i < edit.removed.end; ++i)
        removed += change.before->statements[i].*hash;
      for (uint32_t i = edit.added.begin; i < edit.added.end; ++i) added += change.after->statements[i].*hash;
    }
    return std::pair(removed, added);
  };
  // The names of locals count only where nothing else changed.
  const auto by_key = sums(&Statement::key);
  return by_key.first != by_key.second ? by_key : sums(&Statement::exact);
}

template <class Self, class Visit>
void History::for_each_table(Self& self, const Visit& visit) {
  size_t index = 0;
  const auto each = [&](auto&... tables) { (visit(tables, index++), ...); };
  each(self.commits_, self.parents_, self.changes_, self.steps_, self.versions_, self.string_ends_,
       self.string_bytes_);
}

History::Mark History::mark() const {
  Mark mark{};
  for_each_table(*this, [&](const auto& table, size_t index) { mark[index] = table.size(); });
  return mark;
}

void History::write_since(const Mark& mark, ByteWriter& writer) const {
  for_each_table(*this, [&](const auto& table, size_t index) {
    writer.put_array(std::span(table).subspan(mark[index]));
  });
}

void History::reserve(const Mark& mark) {
  // Spare room saves copying everything when a few commits are added.
  for_each_table(*this, [&](auto& table, size_t index) { table.reserve(mark[index] + (mark[index] / 8)); });
  commit_numbers_.reserve(mark[0]);
}

void History::read_more(ByteReader& reader) {
  const size_t known = commits_.size();
  for_each_table(*this, [&](auto& table, size_t) { reader.append_array(table); });
  index_commits(known);
}

void History::validate() const {
  const auto fits = [](Range range, const auto& table) {
    return range.begin <= range.end && range.end <= table.size();
  };
  const auto is_version = [&](uint32_t version) { return version == kNone || version < versions_.size(); };
  const auto is_sound_commit = [&](const Commit& commit) {
    const auto is_earlier = [&](uint32_t other) { return other < &commit - commits_.data(); };
    return fits(commit.parents, parents_) && fits(commit.changes, changes_) &&
           fits(commit.net_changes, changes_) &&
           std::ranges::all_of(slice(parents_, commit.parents), is_earlier);
  };
  const auto is_sound_change = [&](const Change& change) {
    return change.commit < commits_.size() && std::max(change.path, change.old_path) < string_ends_.size() &&
           is_version(change.before) && is_version(change.after) && fits(change.steps, steps_) &&
           (!change.changes_behaviour() || (change.before != kNone && change.after != kNone));
  };
  const auto is_sound_step = [&](const Step& step) {
    return step.moved_from == kNone ||
           (step.moved_from < changes_.size() && changes_[step.moved_from].before != kNone);
  };
  const auto is_sound_version = [&](const Version& version) {
    return version.name < string_ends_.size() &&
           (version.origin == kNone || version.origin < &version - versions_.data());
  };
  if (!std::ranges::all_of(commits_, is_sound_commit) || !std::ranges::all_of(changes_, is_sound_change) ||
      !std::ranges::all_of(steps_, is_sound_step) || !std::ranges::all_of(versions_, is_sound_version) ||
      !std::ranges::is_sorted(string_ends_) ||
      (!string_ends_.empty() && string_ends_.back() > string_bytes_.size())) {
    throw Damaged("the history contradicts itself");
  }
}

void History::index_commits(size_t from) {
  for (size_t commit = from; commit < commits_.size(); ++commit)
    commit_numbers_[key_of(commits_[commit].id)] = commit;
}

void History::index_strings() {
  for (; mapped_strings_ < string_ends_.size(); ++mapped_strings_) {
    string_numbers_[hash_bytes(string(mapped_strings_))] = mapped_strings_;
  }
}

uint32_t History::find_string(std::string_view text) const {
  return lookup(string_numbers_, hash_bytes(text));
}

uint32_t History::intern(std::string_view text) {
  index_strings();
  if (const uint32_t known = find_string(text); known != kNone) return known;
  string_bytes_.insert(string_bytes_.end(), text.begin(), text.end());
  string_ends_.push_back(size_of(string_bytes_));
  return size_of(string_ends_) - 1;
}

uint32_t History::intern(const PlacedFunction& function, uint32_t origin) {
  if (!function) return kNone;
  index_versions();
  if (const uint32_t known = find_version(function->content); known != kNone) return known;
  // The name is kept as a word to search files for. A closure's name is not part of its code, so a copy may
  // be named otherwise.
  const bool names_itself = function->text.find(function->short_name()) != std::string::npos;
  versions_.push_back({function->content, intern(names_itself ? function->short_name() : ""),
                       size_of(function->statements), origin, size_of(function->tokens),
                       Sketch::of(*function)});
  return size_of(versions_) - 1;
}

void History::index_versions() {
  if (version_numbers_.empty()) version_numbers_.reserve(versions_.size());
  for (size_t version = version_numbers_.size(); version < versions_.size(); ++version) {
    version_numbers_[versions_[version].content] = version;
  }
}

uint32_t History::add(const CommitInfo& info, const Changeset& changeset, const Changeset& net,
                      const CommitShape& shape) {
  const uint32_t number = size_of(commits_);
  Commit commit{.id = to_bytes(info.id), .time = info.time, .generation = 1, .shape = shape};
  commit.reverts = find_commit(reverted_id(info.message));
  commit.parents.begin = size_of(parents_);
  for (const std::string& id : info.parents) {
    const uint32_t parent = find_commit(id);
    if (parent == kNone) throw Damaged("commit {} is missing", id);
    parents_.push_back(parent);
    commit.generation = std::max(commit.generation, commits_[parent].generation + 1);
  }
  commit.parents.end = size_of(parents_);

  for (const FileChange& file : changeset.files) {
    if (file.path.ends_with(".gitattributes")) intern(file.path);
  }
  commit.changes.begin = size_of(changes_);
  std::vector<std::vector<Step>> steps = steps_of(changeset, commit.changes.begin);
  const auto add_change = [&](const FunctionChange& change, std::span<const Step> own_steps,
                              uint32_t parent) {
    const auto [removed_hash, added_hash] = edit_hashes(change);
    const Range range = {size_of(steps_), size_of(steps_) + size_of(own_steps)};
    steps_.insert(steps_.end(), own_steps.begin(), own_steps.end());
    const uint32_t before = intern(change.before, kNone);
    changes_.push_back({number, intern(change.path), intern(change.old_path), before,
                        intern(change.after, before), range, removed_hash, added_hash, parent});
  };
  for (size_t i = 0; i < changeset.functions.size(); ++i)
    add_change(changeset.functions[i], steps[i], changeset.functions[i].parent);
  commit.changes.end = size_of(changes_);
  for (const FunctionChange& change : net.functions) add_change(change, {}, kNone);
  commit.net_changes =
      info.parents.size() > 1 ? Range{commit.changes.end, size_of(changes_)} : commit.changes;
  commits_.push_back(commit);
  index_commits(number);
  return number;
}

void History::Lists::build(std::span<const Change> changes, size_t versions, uint32_t Change::* version) {
  starts.assign(versions + 2, 0);
  for (const Change& change : changes) {
    if (change.*version != kNone) ++starts[change.*version + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  items.resize(starts.back());
  for (uint32_t index = 0; index < changes.size(); ++index) {
    if (changes[index].*version != kNone) items[starts[changes[index].*version + 1]++] = index;
  }
}

void History::link() {
  index_versions();
  index_strings();
  producers_.build(changes_, versions_.size(), &Change::after);
  consumers_.build(changes_, versions_.size(), &Change::before);
}

std::string_view History::string(uint32_t index) const {
  return {string_bytes_.data() + (index == 0 ? 0 : string_ends_[index - 1]),
          string_bytes_.data() + string_ends_[index]};
}

std::string History::id(uint32_t commit) const {
  const auto& bytes = commits_[commit].id;
  const bool is_sha1 =
      std::all_of(bytes.begin() + kSha1Bytes, bytes.end(), [](uint8_t byte) { return byte == 0; });
  return absl::BytesToHexString(
      {reinterpret_cast<const char*>(bytes.data()), is_sha1 ? kSha1Bytes : bytes.size()});
}

uint32_t History::find_commit(std::string_view id) const {
  return lookup(commit_numbers_, key_of(to_bytes(id)));
}

uint32_t History::find_version(uint64_t content) const {
  return lookup(version_numbers_, content);
}

std::vector<std::string> History::heads() const {
  std::vector<bool> is_parent(commits_.size());
  for (const uint32_t parent : parents_) is_parent[parent] = true;
  std::vector<std::string> ids;
  for (uint32_t commit = 0; commit < commits_.size(); ++commit) {
    if (!is_parent[commit]) ids.push_back(id(commit));
  }
  return ids;
}

// Walks down from all parents, children first, until only the first parent's ancestors are left.
std::vector<uint32_t> History::merged_by(uint32_t merge) const {
  std::map<uint32_t, bool> is_merged;
  size_t open = 0;
  const auto reach = [&](uint32_t commit, bool merged) {
    const auto [entry, is_new] = is_merged.try_emplace(commit, merged);
    if (is_new && merged) ++open;
    if (!merged && std::exchange(entry->second, false)) --open;
  };
  for (const uint32_t parent : parents(merge)) reach(parent, parent != parents(merge).front());
  std::vector<uint32_t> commits;
  while (open > 0) {
    const auto node = is_merged.extract(std::prev(is_merged.end()));
    if (node.mapped()) {
      --open;
      commits.push_back(node.key());
    }
    for (const uint32_t parent : parents(node.key())) reach(parent, node.mapped());
  }
  return commits;
}

bool History::comes_before(uint32_t a, uint32_t b) const {
  return std::tie(commits_[a].generation, commits_[a].time, commits_[a].id) <
         std::tie(commits_[b].generation, commits_[b].time, commits_[b].id);
}

}  // namespace dejabug
