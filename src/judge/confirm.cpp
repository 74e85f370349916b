#include "judge/confirm.h"

#include <tbb/parallel_for_each.h>

#include "patch/visible_names.h"

namespace dejabug {

void confirm_suggestions(Sources& sources, const std::string& base, const FileChanges& changes,
                         std::vector<Finding>& findings) {
  const FileChanges unchanged;
  const Snapshot before(sources, base, unchanged);
  const Snapshot after(sources, base, changes);
  VisibleNames names(after);
  const auto confirm = [&](const Finding& finding, Place& place) {
    if (!place.suggestion) return;
    const bool is_foreign = finding.fix && !finding.fix->repository.empty();
    const std::string edited = is_foreign ? "" : finding.fix ? finding.fix->path : finding.place.path;
    // If the change undoes the fix, only the file's earlier version still shows the names that the fix used.
    const auto undone = finding.fix && edited == place.path ? before.file(edited) : nullptr;
    const auto file = after.file(place.path);
    if (!file ||
        file->text.compare(std::min<size_t>(place.function.offset, file->text.size()),
                           place.function->text.size(), place.function->text) != 0 ||
        !names.allow(*place.suggestion, place.path, place.function, {after.file(edited), undone})) {
      place.suggestion.reset();
      place.why_no_suggestion = "the edit needs a name that this file may not see";
      return;
    }
    const uint32_t offset = place.function.offset;
    place.suggestion->column = offset == 0 ? 0 : offset - (file->text.rfind('\n', offset - 1) + 1);
    place.suggestion->line_end = file->line_end;
  };
  tbb::parallel_for_each(findings, [&](Finding& finding) {
    confirm(finding, finding.place);
    for (Place& copy : finding.copies) confirm(finding, copy);
  });
}

}  // namespace dejabug
