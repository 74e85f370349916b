#include "app/explain.h"

#include <absl/strings/numbers.h>

#include <algorithm>

#include "base/pattern.h"
#include "base/text.h"
#include "baseline/findings.h"
#include "history/lineage.h"
#include "syntax/ignore_comment.h"

namespace dejabug {
namespace {

// Empty for the product's own code.
std::string obstacle_of(FileKind kind) {
  switch (kind) {
    case FileKind::Test:
      return "it counts as a test, and tests get no warnings; paths.product overrules that";
    case FileKind::LikelyVendored:
      return "its path looks vendored, so it is checked but not named as a copy; paths.product overrules "
             "that";
    case FileKind::Vendored:
      return "it is vendored, by a setting, an attribute or its path; paths.product overrules that";
    case FileKind::Generated:
      return "it is generated, by a setting, an attribute or its header; paths.product overrules that";
    case FileKind::Excluded:
      return "paths.exclude lists it";
    case FileKind::OtherLanguage:
    case FileKind::NoCode:
      return std::string(kNoCode);
    default:
      return "";
  }
}

// Fills in the function, and the line if a name was given.
void locate(Explanation& result, const SourceFile& file, const std::string& wanted, Sources& sources) {
  const bool is_line = absl::SimpleAtoi(wanted, &result.line);
  const size_t lines = split_lines(file.text).size();
  if (is_line && (result.line == 0 || result.line > lines))
    throw Error("{} has {}", result.path, counted(lines, "line"));
  const Extraction found = sources.functions(file);
  for (const PlacedFunction& unit : found.functions) {
    const bool is_named = !result.function && (unit->name == wanted || unit->short_name() == wanted);
    if (is_line ? unit.start_line <= result.line && result.line <= unit.end_line() : is_named)
      result.function = unit;
  }
  if (!is_line && !result.function) throw Error("{} has no function {}", result.path, wanted);
  if (!is_line) result.line = result.function.start_line;
  if (result.function) return;
  result.obstacles.emplace_back("the line is in no function, constant or table");
  for (const Problem& problem : found.problems)
    result.obstacles.push_back("code was skipped at " + problem.describe());
}

std::vector<Explanation::Fix> fixes_to(uint64_t content, const std::string& path,
                                       const Knowledge& knowledge) {
  const Index& index = knowledge.index();
  const History& history = index.history();
  std::vector<Explanation::Fix> fixes;
  const auto add = [&](const Change& change) {
    const auto entry = std::ranges::find(index.entries(), history.number_of(change), &FixEntry::change);
    if (entry != index.entries().end())
      fixes.push_back({*index.past_fix(entry - index.entries().begin()), knowledge.was_reverted(change)});
  };
  uint32_t generation = kNone;
  // A lineage is cut short, so it is asked for again from its end.
  for (uint32_t version = history.find_version(content), at = history.find_string(path); version != kNone;) {
    const std::vector<const Change*> changes = lineage(knowledge.base(), version, at, generation);
    if (changes.empty()) break;
    for (const Change* change : changes) {
      if (knowledge.is_known_fix(change->commit)) add(*change);
      // A merge is the fix where none of its commits is.
      for (const uint32_t number : history.producers(change->after)) {
        const Change& merged = history.changes()[number];
        if (merged.is_of_merged_work() && merged.path == change->path &&
            knowledge.is_known_fix(merged.commit))
          add(merged);
      }
    }
    std::tie(version, at, generation) = std::tuple(changes.back()->before, changes.back()->old_path,
                                                   history.commits()[changes.back()->commit].generation);
  }
  return fixes;
}

void add_candidates(Explanation& result, Report report, bool is_audit) {
  for (Weighed& weighed : report.weighed) {
    const auto is_same = [&](const Weighed& known) {
      return id_of(known.finding, Rank::Lead) == id_of(weighed.finding, Rank::Lead);
    };
    weighed.is_of_audit = is_audit;
    if (!is_audit || std::ranges::none_of(result.candidates, is_same))
      result.candidates.push_back(std::move(weighed));
  }
  for (std::vector<Finding>* list : {&report.findings, &report.leads}) {
    for (Finding& finding : *list) {
      if (!finding.evidence && finding.place.path == result.path &&
          finding.place.function.offset == result.function.offset)
        result.others.push_back(std::move(finding));
    }
  }
}

// Null, with an obstacle, if the change has no such source file. `given` is its path as the user wrote it.
std::shared_ptr<const SourceFile> read_source(Explanation& result, const Snapshot& files,
                                              const Subject& change, const std::string& given) {
  const Language* language = language_of_path(result.path);
  std::shared_ptr<const SourceFile> file =
      language == nullptr || result.object.empty() ? nullptr : files.sources().file(result.object, *language);
  if (file && file->unusable != kMissingBlob) return file;
  const bool is_on_disk = !change.commit && std::filesystem::exists(given);
  if (!is_on_disk && (file || !files.sources().bytes(result.object)))
    throw Error("there is no file {}", given);
  result.obstacles.emplace_back(language == nullptr ? kNoCode
                                                    : "the change does not have it: it is not staged, git "
                                                      "ignores it, or it is a link or in a submodule");
  return nullptr;
}

// Fills in the function, and all obstacles.
void find_function(Explanation& result, const Snapshot& files, const SourceFile& file,
                   const std::string& wanted) {
  if (std::string obstacle =
          obstacle_of(files.kinds().of_file(result.path, files.kinds().of_path(result.path), file));
      !obstacle.empty())
    result.obstacles.push_back(std::move(obstacle));
  if (file.is_code() && !file.unusable.empty())
    result.obstacles.push_back("it was skipped: " + file.unusable);
  if (!file.unusable.empty()) return;
  locate(result, file, wanted, files.sources());
  if (!result.function) return;
  if (is_in_test_module(result.function->name)) result.obstacles.emplace_back("it is in a module of tests");
  const IgnoreComments comments(file.text);
  for (const std::string_view kind : {"known-bug", "missed-copy"}) {
    const uint32_t first = result.function.start_line;
    if (comments.cover(first, first, kind) || comments.cover(result.line, result.line, kind))
      result.obstacles.push_back(fmt::format("a dejabug:ignore comment covers {} here", kind));
  }
}

}  // namespace

Explanation explain(Project& project, const Subject& change, const std::string& place) {
  // A column may follow the line, as compilers print it.
  static const Pattern form(R"((?s)^(.+?):(?:(\d+)(?::\d*)*|([^:/]+))$)");
  std::string given;
  std::string line;
  std::string name;
  if (!RE2::FullMatch(place, form, &given, &line, &name))
    throw Error("name a place as FILE:LINE or FILE:FUNCTION");
  // A merge differs from its first parent in more than it is judged for.
  const Snapshot files(project.sources, change.base,
                       change.sides.empty() ? change.files : change.sides.front().files);
  Explanation result{.path = project.repository.path_from_root(given)};
  result.object = files.object_of(result.path);
  if (const std::shared_ptr<const SourceFile> file = read_source(result, files, change, given))
    find_function(result, files, *file, line + name);
  if (!result.function) return result;

  const ReviewOptions options{.settings = project.settings,
                              .focus = Focus{result.path, result.function->content}};
  std::pair<uint64_t, std::string> origin(result.function->content, result.path);
  const auto review = [&](const Knowledge& knowledge, const Changeset& changeset) {
    for (const FunctionChange& edit : changeset.functions) {
      if (edit.path != result.path || !edit.after || edit.after.offset != result.function.offset) continue;
      result.is_changed = !edit.is_move();
      origin = {edit.before ? edit.before->content : 0, edit.old_path};
    }
    result.fixes = fixes_to(origin.first, origin.second, knowledge);
    return Reviewer(project.sources, knowledge.index(), options)
        .review(knowledge, changeset, {change.base, change.sides, change.message, &change.files});
  };
  add_candidates(result, check_with(review, {}, project, change, options).report, false);
  Subject one_file = change;
  one_file.files = files.changes();
  one_file.paths = {result.path};
  add_candidates(result, audit(project, one_file, options).report, true);
  std::ranges::stable_sort(result.candidates, std::greater(),
                           [](const Weighed& one) { return one.finding.confidence; });
  std::vector<CommitInfo*> wanted;
  wanted.reserve(result.fixes.size());
  for (Explanation::Fix& fix : result.fixes) wanted.push_back(&fix.code.commit);
  project.repository.describe(wanted);
  return result;
}

}  // namespace dejabug
