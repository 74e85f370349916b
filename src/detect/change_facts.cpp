#include "detect/change_facts.h"

#include "base/hash.h"

namespace dejabug {

ChangeFacts::ChangeFacts(const Changeset& changeset, const Sources& sources)
    : shape(shape_of(changeset, sources)),
      files(changeset.files.size()),
      definitions(changeset.definitions.size()) {
  for (const FunctionChange& change : changeset.functions) {
    if (change.in_tests) continue;
    note_statements(change);
    if (change.parent != 0) continue;
    note_names(change);
    if (change.before) by_old_version_[{change.before->content, change.old_path}].push_back(&change);
    if (!change.before || !change.after || change.changes_behaviour()) ++functions_in[change.path];
    if (!change.changes_behaviour()) continue;
    auto code = std::make_shared<PastFix>(PastFix{.path = change.path,
                                                  .before = change.before,
                                                  .after = change.after,
                                                  .edits = telling_edits(change.edits)});
    code->tweaks = fewest_tweaks(tweaks_of(*change.before, *change.after, code->edits));
    for (const Tweak& tweak : code->tweaks) {
      std::vector<const FunctionChange*>& functions = tweaked[tweak.pattern];
      if (functions.empty() || functions.back() != &change) functions.push_back(&change);
    }
    edited[&change] = std::move(code);
  }
}

void ChangeFacts::note_names(const FunctionChange& change) {
  const auto name_of = [](const PlacedFunction& function) {
    return function ? fold(hash_bytes(function->short_name())) : 0;
  };
  const uint32_t old_name = name_of(change.before);
  const uint32_t new_name = name_of(change.after);
  if (!change.before) added.insert(new_name);
  if (change.before && old_name != new_name) renamed_or_removed.insert(old_name);
  if (change.before && change.after && changes_parameters(*change.before, *change.after))
    with_new_parameters.insert(new_name);
}

void ChangeFacts::note_statements(const FunctionChange& change) {
  if (change.is_move()) return;
  if (change.before) {
    for (const Statement& statement : change.before->statements) --balances_[statement.key];
  }
  if (!change.writes_code()) return;
  for (const Statement& statement : change.after->statements) ++balances_[statement.key];
  for (const Range range : written_statements(change)) {
    for (uint32_t index = range.begin; index < range.end; ++index)
      written.insert(change.after->statements[index].key);
  }
}

const FunctionChange* ChangeFacts::change_of(uint64_t content, std::string_view path) const {
  const auto found = by_old_version_.find(std::pair(content, path));
  return found == by_old_version_.end() ? nullptr : found->second.front();
}

size_t ChangeFacts::count_changes(uint64_t content, std::string_view path) const {
  const auto found = by_old_version_.find(std::pair(content, path));
  return found == by_old_version_.end() ? 0 : found->second.size();
}

int ChangeFacts::balance_of(const Statement& statement) const {
  const auto found = balances_.find(statement.key);
  return found == balances_.end() ? 0 : found->second;
}

}  // namespace dejabug
