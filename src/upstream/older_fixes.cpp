#include "upstream/older_fixes.h"

#include <algorithm>

#include "history/lineage.h"

namespace dejabug {
namespace {

// From each change that led to a version which the base has and the tree lacks, to that version.
absl::flat_hash_map<uint32_t, uint32_t> changes_to_differences(const Knowledge& knowledge,
                                                               const Inventory& inventory) {
  absl::flat_hash_map<uint32_t, uint32_t> led_to;
  for (const uint32_t version : knowledge.live_versions()) {
    if (inventory.versions[version]) continue;
    for (const uint32_t path : knowledge.live_paths(version)) {
      for (const Change* change : lineage(knowledge.base(), version, path))
        led_to[knowledge.index().history().number_of(*change)] = version;
    }
  }
  return led_to;
}

// Whether the tree differs from the base's version in a statement that the fix added or removed.
bool may_have_lost(const PastFix& fix, uint32_t version, const Knowledge& knowledge,
                   const Inventory& inventory) {
  const History& history = knowledge.index().history();
  const std::string_view name = history.string(history.versions()[version].name);
  const auto differs = [&](const Statement& statement) {
    return statement.kind != Statement::End &&
           knowledge.holders().holds(version, statement_term(statement)) != inventory.has(name, statement);
  };
  const auto any_differs = [&](const Function& function, Range range) {
    return std::ranges::any_of(std::span(function.statements).subspan(range.begin, range.size()), differs);
  };
  // Statements tell neither their order nor their locals.
  const bool is_subtle =
      terms_only_in(*fix.before, &*fix.after).empty() && terms_only_in(*fix.after, &*fix.before).empty();
  return is_subtle || std::ranges::any_of(fix.edits, [&](const Edit& edit) {
           return any_differs(*fix.before, edit.removed) || any_differs(*fix.after, edit.added);
         });
}

}  // namespace

std::vector<bool> find_doubtful(const Knowledge& knowledge, const Inventory& inventory) {
  const Index& index = knowledge.index();
  const History& history = index.history();
  const absl::flat_hash_map<uint32_t, uint32_t> led_to = changes_to_differences(knowledge, inventory);
  std::vector<bool> doubtful(history.commits().size());
  const absl::flat_hash_set<uint32_t> live(knowledge.live_versions().begin(),
                                           knowledge.live_versions().end());
  // As a second, older copy of upstream would.
  const auto has_old_version = [&](const FixEntry& entry) {
    const uint32_t before = entry.collection == kFixes ? history.changes()[entry.change].before : kNone;
    return before != kNone && inventory.versions[before] && !live.contains(before);
  };
  for (uint32_t number = 0; const FixEntry& entry : index.entries()) {
    const auto led = led_to.find(entry.change);
    if (entry.collection == kDefinitions && knowledge.base().contains(entry.commit)) {
      if (inventory.definitions.contains(index.past_fix(number)->before->content))
        doubtful[entry.commit] = true;
    } else if (has_old_version(entry) ||
               (led != led_to.end() &&
                may_have_lost(*index.past_fix(number), led->second, knowledge, inventory))) {
      doubtful[entry.commit] = true;
    }
    ++number;
  }
  // The index keeps the code of fixes only.
  for (const auto& [change, version] : led_to) {
    if (const uint32_t commit = history.changes()[change].commit; !index.verdict(commit).is_fix())
      doubtful[commit] = true;
  }
  for (uint32_t commit = 0; commit < doubtful.size(); ++commit) {
    const auto is_doubtful = [&](uint32_t part) { return doubtful[part]; };
    const bool is_unindexed =
        history.net_changes_of(commit).empty() &&
        (index.verdict(commit).is_fix() || history.commits()[commit].shape.has(CommitShape::kChangesData));
    if (is_unindexed ||
        (knowledge.is_known_fix(commit) && std::ranges::any_of(history.merged_by(commit), is_doubtful)))
      doubtful[commit] = true;
  }
  return doubtful;
}

}  // namespace dejabug
