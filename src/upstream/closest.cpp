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
  found.append(*members_.get(member.key, [&] { return extract_member(*file.language, file.text, file.outline, member); }), member);
  return found;
}

PlacedFunction Units::at(const AtomFile& file, uint32_t line) {
  PlacedFunction innermost;
  const std::vector<Member>& members = file.source->outline.members;
  auto member = std::ranges::upper_bound(members, line, {}, &Member::line);
  while (member != members.begin() && !(--member)->may_hold_unit) {
  }
  if (member == members.end()) return innermost;
  for (const PlacedFunction& unit : of(*file.source, *member).functions) {
    if (unit.start_line <= line && line <= unit.end_line()) innermost = unit;
  }
  return innermost;
}

bool Inventory::has(std::string_view function, const Statement& statement) const {
  return statements.contains(hash_bytes(function, statement.key));
}

Inventory::Inventory(const AtomTree& tree, Units& units, const History& history) : versions(history.versions().size()) {
  std::mutex mutex;
  tbb::parallel_for(size_t{0}, tree.size(), [&](size_t i) {
    if (tree.entry(i).in_tests) return;
    const SourceFile& file = *tree.file(i).source;
    for (const Member& member : file.outline.members) {
      const Extraction found = units.of(file, member);
      const PlacedFunction definition = found.functions.empty() ? read_definition(*file.language, file.text, member) : PlacedFunction();
const std::scoped_lock lock(mutex);
if (definition) definitions.insert(definition->content);
      for (const PlacedFunction& unit : found.functions) {
        if (history.find_string(unit->short_name()) == kNone) continue;
        ++named_alike;
        if (const uint32_t version = history.find_version(unit->content); version != kNone) versions[version] = true;
        for (const Statement& statement : unit->statements) statements.insert(hash_bytes(unit->short_name(), statement.key));
      }
    }
  });
}

Closest find_closest(const History& history, uint32_t tip, const Inventory& inventory) {
  std::vector<uint32_t> main_line = {tip};
  while (!history.parents(main_line.back()).empty()) main_line.push_back(history.parents(main_line.back()).front());
  std::ranges::reverse(main_line);
  std::vector<int32_t> copies(history.versions().size());
  size_t equal = 0;
  Closest closest;
  for (const uint32_t commit : main_line) {
    for (const Change& change : history.net_changes_of(commit)) {
      if (change.after != kNone && copies[change.after]++ == 0) equal += static_cast<size_t>(inventory.versions[change.after]);
      if (change.before != kNone && --copies[change.before] == 0) equal -= static_cast<size_t>(inventory.versions[change.before]);
    }
    if (equal > closest.equal_units) closest = {{}, equal};
    if (equal == closest.equal_units && equal > 0) closest.commits.push_back(commit);
  }
  return closest;
}

}  // namespace dejabug
