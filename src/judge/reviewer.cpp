#include "judge/reviewer.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "base/hash.h"
#include "detect/living_bug.h"
#include "detect/undoing.h"
#include "judge/confirm.h"
#include "judge/pruning.h"
#include "risk/model.h"

namespace dejabug {
namespace {

// One hash for each line that holds code.
std::vector<uint32_t> code_lines(const Function& function) {
  std::vector<uint32_t> lines;
  uint32_t line = kNone;
  for (const Token& token : function.tokens) {
    if (std::exchange(line, token.line) != token.line) lines.push_back(0);
    lines.back() = fold(mix(lines.back(), hash_bytes(function.spelling(token))));
  }
  return lines;
}

uint32_t added_lines(const FunctionChange& change) {
  uint32_t count = 0;
  for (const Hunk& hunk : diff(change.before ? code_lines(*change.before) : std::vector<uint32_t>(),
                               code_lines(*change.after))) {
    count += hunk.added.size();
  }
  return count;
}

}  // namespace

struct Reviewer::Context {
  const Knowledge& knowledge;
  const Changeset& changeset;
  FeatureReader features;
  CopyFinder copies;
};

struct Reviewer::Outcome {
  ChangedFunction function;
  Features features;
  std::vector<Finding> findings;
};

Reviewer::Reviewer(Sources& sources, const Index& index, ReviewOptions options)
    : sources_(sources), options_(std::move(options)), versions_(sources), scratch_([this, &index] {
        return Scratch{Retriever(index), Ranker(options_.kernel, Labels::WithoutLocals)};
      }) {}

// After the local ones, so that of two equal fixes the local one is named.
void Reviewer::add_foreign(const Function& function, const Hits& foreign, std::vector<RankedFix>& ranked) {
  std::vector<RankedFix> fixes;
  for (const OtherRepositories::Hit& hit : foreign) {
    if (!hit.inducing) fixes.push_back(hit.proposed);
  }
  rank_fixes(function, fixes, scratch_.local().ranker);
  std::ranges::move(fixes, std::back_inserter(ranked));
}

Reviewer::Outcome Reviewer::review_function(const Context& context, const FunctionChange& change,
                                            const Hits& foreign) {
  Scratch& scratch = scratch_.local();
  const Place place = Place::whole(change.path, *new_blob(context.changeset, change.path), change.after);
  const std::vector<Range> written = written_statements(change);
  std::vector<RankedFix> ranked;
  if (!written.empty() && !change.in_tests) {
    ranked = nearest_fixes(context.knowledge, *change.after, written, scratch.retriever);
    rank_fixes(*change.after, ranked, scratch.ranker);
  }
  const RiskModel& model = RiskModel::shipped();
  Outcome outcome{.features = context.features.read(change, ranked)};
  const double risk = model.probability(outcome.features);
  outcome.function = {change.path,          change.after->name,  place.start_line,
                      place.end_line,       added_lines(change), risk,
                      change.after->content};
  std::vector<RankedFix> all_ranked = ranked;
  add_foreign(*change.after, foreign, all_ranked);
  outcome.findings =
      find_known_bugs(context.knowledge, place, written, all_ranked, context.changeset.functions);
  // If the edit brings back a known bug, do not also ask for it in the copies.
  if (std::optional<Finding> finding =
          outcome.findings.empty() ? context.copies.find(change) : std::nullopt) {
    finding->place.object = place.object;
    outcome.findings.push_back(std::move(*finding));
  }
  if (!change.is_data() && risk >= (options_.settings.risk_threshold > 0 ? options_.settings.risk_threshold
                                                                         : model.note_threshold)) {
    outcome.findings.push_back({.kind = Finding::Risk,
                                .place = place,
                                .confidence = risk,
                                .reasons = model.reasons(outcome.features)});
    if (!ranked.empty()) outcome.findings.back().fix = *ranked.front().fix;
  }
  return outcome;
}

Report Reviewer::review(const Knowledge& knowledge, const Changeset& changeset, const std::string& base,
                        std::vector<Features>* features) {
  Context context{
      knowledge, changeset, {knowledge, changeset}, {knowledge, versions_, sources_, changeset, base}};
  std::vector<const FunctionChange*> changes;
  for (const FunctionChange& change : changeset.functions) {
    if (change.writes_code()) changes.push_back(&change);
  }
  std::vector<OtherRepositories::Question> questions;
  questions.reserve(changes.size());
  for (const FunctionChange* change : changes)
    questions.push_back(
        {&*change->after, change->in_tests ? std::vector<Range>() : written_statements(*change)});
  const std::vector<Hits> foreign =
      ask_others(options_.others.get(), knowledge, questions, OtherRepositories::Wanted::Fixes);
  std::vector<Outcome> outcomes(changes.size());
  tbb::parallel_for(size_t{0}, changes.size(),
                    [&](size_t i) { outcomes[i] = review_function(context, *changes[i], foreign[i]); });

  Report report{.skipped = changeset.skipped,
                .left_out = changeset.left_out,
                .known_commits = knowledge.commits(),
                .known_fixes = knowledge.fixes(),
                .known_fixed_functions = knowledge.fixed_functions()};
  double summed_risk = 0;
  for (size_t i = 0; Outcome & outcome : outcomes) {
    std::ranges::move(outcome.findings, std::back_inserter(report.findings));
    if (changes[i++]->is_data()) continue;
    summed_risk += outcome.function.risk;
    report.functions.push_back(std::move(outcome.function));
    if (features != nullptr) features->push_back(outcome.features);
  }
  report.risk = RiskModel::shipped().commit_probability(summed_risk);
  add_undone(report.findings, find_undone_fixes(knowledge, changeset));
  drop_unwanted(sources_, options_.settings, report);
  keep_riskiest(report.findings);
  confirm_suggestions(sources_, base, changeset.files, report.findings);
  return report;
}

std::vector<Finding> Reviewer::audit_file(const Knowledge& knowledge, const FileKinds& kinds,
                                          const TreeEntry& entry, Report& part) {
  const FileKind by_path = kinds.of_path(entry.path);
  if (!is_reviewed(by_path)) {
    part.left_out.add(by_path, entry.path);
    return {};
  }
  const auto file = sources_.file(entry.blob, *language_of_path(entry.path));
  if (const FileKind kind = kinds.of_file(entry.path, by_path, *file); kind != by_path) {
    part.left_out.add(kind);
    if (kind == FileKind::Generated) part.skipped.push_back({entry.path, std::string(kGenerated)});
    return {};
  }
  if (!file->unusable.empty()) part.skipped.push_back({entry.path, file->unusable});
  Extraction extraction = file->extract();
  for (const Problem& problem : extraction.problems) part.skipped.push_back({entry.path, problem.describe()});
  std::erase_if(extraction.functions,
                [&](const PlacedFunction& function) { return is_in_test_module(function->name); });
  part.audited_functions = std::ranges::count_if(
      extraction.functions, [](const PlacedFunction& unit) { return unit->kind != Function::Data; });
  std::vector<OtherRepositories::Question> questions;
  questions.reserve(extraction.functions.size());
  for (const PlacedFunction& function : extraction.functions)
    questions.push_back({&*function, {function->all_statements()}});
  const std::vector<Hits> foreign =
      ask_others(options_.others.get(), knowledge, questions, OtherRepositories::Wanted::Fixes);
  std::vector<Finding> findings;
  for (size_t i = 0; i < questions.size(); ++i) {
    const PlacedFunction& function = extraction.functions[i];
    const std::vector<Range>& all = questions[i].written;
    Scratch& scratch = scratch_.local();
    const Place place = Place::whole(entry.path, entry.blob, function);
    std::vector<RankedFix> ranked = nearest_fixes(knowledge, *function, all, scratch.retriever);
    const SiteFilter is_alive = [&](const RankedFix& proposed, const Site& site) {
      return lives_on(knowledge, versions_, place, proposed, site);
    };
    // Ranking only orders findings, and most functions have none.
    if (foreign[i].empty() && find_known_bugs(knowledge, place, all, ranked, {}, is_alive).empty()) continue;
    rank_fixes(*function, ranked, scratch.ranker);
    add_foreign(*function, foreign[i], ranked);
    std::ranges::move(find_known_bugs(knowledge, place, all, ranked, {}, is_alive),
                      std::back_inserter(findings));
  }
  return findings;
}

Report Reviewer::audit(const Knowledge& knowledge, const std::string& commit) {
  const std::vector<TreeEntry> entries = sources_.repository().list_tree(commit);
  const FileChanges unchanged;
  const Snapshot snapshot(sources_, commit, unchanged);
  std::vector<Report> parts(entries.size());
  tbb::parallel_for(size_t{0}, entries.size(), [&](size_t i) {
    parts[i].findings = audit_file(knowledge, snapshot.kinds(), entries[i], parts[i]);
  });
  Report report{.commit = commit,
                .known_commits = knowledge.commits(),
                .known_fixes = knowledge.fixes(),
                .known_fixed_functions = knowledge.fixed_functions()};
  for (Report& part : parts) {
    std::ranges::move(part.findings, std::back_inserter(report.findings));
    std::ranges::move(part.skipped, std::back_inserter(report.skipped));
    report.audited_functions += part.audited_functions;
    for (const auto& [kind, count] : part.left_out.files) report.left_out.files[kind] += count;
  }
  drop_unwanted(sources_, options_.settings, report);
  confirm_suggestions(sources_, commit, {}, report.findings);
  std::ranges::stable_sort(report.findings, std::greater(), &Finding::confidence);
  return report;
}

}  // namespace dejabug
