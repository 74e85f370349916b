#include "history/steps.h"

#include <absl/container/flat_hash_map.h>

namespace dejabug {
namespace {

struct Place {
  uint32_t function;
  uint32_t statement;
};

uint16_t narrow(uint32_t position) {
  return static_cast<uint16_t>(position);  // limits::kFunctionStatements fits.
}

// The edits of a changed function; all of one that is new or deleted.
std::vector<Edit> extents(const FunctionChange& change) {
  if (change.before && change.after) return change.edits;
  const auto all = [](const PlacedFunction& f) {
    return Range{0, f ? static_cast<uint32_t>(f->statements.size()) : 0};
  };
  return {{all(change.before), all(change.after), EditKind::Code}};
}

// A fix that only adds code has no old line to blame, so the statement before the new code stands in.
uint32_t anchor_of(const Function& before, const Edit& edit) {
  uint32_t anchor = std::max(edit.removed.begin, 1U) - 1;
  while (anchor > 0 &&
         (before.statements[anchor].kind == Statement::End || is_trace(before, before.statements[anchor])))
    --anchor;
  return anchor;
}

Step step_of(const Function& before, const Edit& edit) {
  Step step{narrow(edit.removed.begin),
            narrow(edit.removed.size()),
            narrow(edit.added.begin),
            narrow(edit.added.size()),
            kNone,
            narrow(anchor_of(before, edit)),
            edit.kind,
            0};
  for (uint32_t i = edit.removed.begin; i < edit.removed.end; ++i) {
    if (before.statements[i].kind != Statement::End) step.removes_code = 1;
  }
  return step;
}

absl::flat_hash_map<uint32_t, Place> removed_statements(const Changeset& changeset) {
  absl::flat_hash_map<uint32_t, Place> places;
  for (uint32_t index = 0; index < changeset.functions.size(); ++index) {
    const FunctionChange& change = changeset.functions[index];
    for (const Edit& edit : extents(change)) {
      for (uint32_t i = edit.removed.begin; i < edit.removed.end; ++i) {
        const Statement& statement = change.before->statements[i];
        if (i > 0 && statement.is_distinctive()) places.try_emplace(statement.key, Place{index, i});
      }
    }
  }
  return places;
}

}  // namespace

std::vector<std::vector<Step>> steps_of(const Changeset& changeset, uint32_t first_change) {
  const absl::flat_hash_map<uint32_t, Place> removed = removed_statements(changeset);
  std::vector<std::vector<Step>> steps(changeset.functions.size());
  for (size_t index = 0; index < steps.size(); ++index) {
    const FunctionChange& change = changeset.functions[index];
    for (const Edit& edit : change.edits) steps[index].push_back(step_of(*change.before, edit));
    for (const Edit& edit : extents(change)) {
      for (uint32_t i = edit.added.begin; i < edit.added.end; ++i) {
        const std::vector<Statement>& here = change.after->statements;
        const auto found = removed.find(here[i].key);
        if (found == removed.end()) continue;
        const auto [function, from] = found->second;
        // A statement replaced by one that differs only in its locals was edited, not moved.
        if (function == index && edit.removed.contains(from)) continue;
        const std::vector<Statement>& there = changeset.functions[function].before->statements;
        uint32_t size = 1;
        while (i + size < edit.added.end && from + size < there.size() &&
               here[i + size].key == there[from + size].key)
          ++size;
        steps[index].push_back({narrow(from), narrow(size), narrow(i), narrow(size), first_change + function,
                                0, EditKind::Code, 0});
        i += size - 1;
      }
    }
  }
  return steps;
}

}  // namespace dejabug
