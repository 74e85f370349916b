#include "upstream/closest.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <mutex>

#include "base/hash.h"
#include "syntax/definition.h"

namespace dejabug {

Extraction Units::of(const SourceFile& file, const Member& member) {
  Extraction found;
  if (!member.may_hold_unit) return found;
  found.append(*members_.get(member.key,
                             [&] { return extract_member(*file.language, file.text, file.outline, member); }),
               member);
  return found;
}

PlacedFunction Units::at(const AtomFile& file, uint32_t line) {
  PlacedFunction innermost;
  const std::vector<Member>& members = file.source->outline.members;
  const auto member = std::ranges::find_if(members.rbegin(), members.rend(), [&](const Member& one) {
    return one.may_hold_unit && one.line <= line;
  });
  if (member == members.rend()) return innermost;
  for (const PlacedFunction& unit : of(*file.source, *member).functions) {
    if (unit.start_line <= line && line <= unit.end_line()) innermost = unit;
  }
  return innermost;
}

bool Inventory::has(std::string_view function, const Statement& statement) const {
  return statements.contains(hash_bytes(function, statement.key));
}

Inventory::Inventory(const AtomTree& tree, Units& units, const History& history)
    : versions(history.versions().size()) {
  std::mutex mutex;
  absl::flat_hash_set<uint64_t> contents;
  tbb::parallel_for(size_t{0}, tree.size(), [&](size_t i) {
    if (tree.entry(i).in_tests) return;
    const SourceFile& file = *tree.file(i).source;
    for (const Member& member : file.outline.members) {
      const Extraction found = units.of(file, member);
      const PlacedFunction definition =
          found.functions.empty() ? read_definition(*file.language, file.text, member) : PlacedFunction();
      const std::scoped_lock lock(mutex);
      if (definition) definitions.insert(definition->content);
      for (const PlacedFunction& unit : found.functions) {
        if (history.find_string(unit->short_name()) == kNone) continue;
        named_alike += static_cast<size_t>(contents.insert(unit->content).second);
        if (const uint32_t version = history.find_version(unit->content); version != kNone)
          versions[version] = true;
        for (const Statement& statement : unit->statements)
          statements.insert(hash_bytes(unit->short_name(), statement.key));
      }
    }
  });
}

// A commit's tree is its first parent's and its net change. So one walk down the first-parent links, which
// takes each change back on its return, sees every tree.
Closest find_closest(const Ancestry& upstream, const Inventory& inventory) {
  const History& history = upstream.history();
  std::vector<std::vector<uint32_t>> children(history.commits().size());
  std::vector<std::pair<uint32_t, int>> steps;  // A commit, and 1 to make its change or -1 to take it back.
  for (uint32_t commit = 0; commit < children.size(); ++commit) {
    if (!upstream.contains(commit)) continue;
    if (history.parents(commit).empty()) steps.emplace_back(commit, 1);
    if (!history.parents(commit).empty()) children[history.parents(commit).front()].push_back(commit);
  }
  std::vector<int32_t> copies(history.versions().size());
  size_t equal = 0;
  const auto count = [&](uint32_t version, int sign) {
    if (version == kNone || !inventory.versions[version]) return;
    equal -= static_cast<size_t>(copies[version] > 0);
    copies[version] += sign;
    equal += static_cast<size_t>(copies[version] > 0);
  };
  Closest closest;
  while (!steps.empty()) {
    const auto [commit, sign] = steps.back();
    steps.pop_back();
    for (const Change& change : history.net_changes_of(commit)) {
      count(change.after, sign);
      count(change.before, -sign);
    }
    if (sign < 0) continue;
    if (equal > closest.equal_units) closest = {{}, equal};
    if (equal == closest.equal_units && equal > 0) closest.commits.push_back(commit);
    steps.emplace_back(commit, -1);
    for (const uint32_t child : children[commit]) steps.emplace_back(child, 1);
  }
  std::ranges::sort(closest.commits, [&](uint32_t a, uint32_t b) { return history.comes_before(a, b); });
  return closest;
}

}  // namespace dejabug
