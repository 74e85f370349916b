#include "judge/reviewer.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "detect/tree_search.h"
#include "judge/confirm.h"
#include "judge/judge.h"
#include "judge/pruning.h"
#include "judge/verdicts.h"
#include "risk/model.h"

namespace dejabug {
namespace {

constexpr double kLikely = 0.3;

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
  const Scene& scene;
  const Changeset& changeset;
  FeatureReader features;
  CopyFinder copies;
};

struct Reviewer::Outcome {
  ChangedFunction function;
  Features features;
  std::vector<Candidate> candidates;
  std::optional<Finding> risk_note;
};

Reviewer::Reviewer(Sources& sources, const Index& index, ReviewOptions options)
    : sources_(sources), options_(std::move(options)), versions_(sources), scratch_([this, &index] {
        return Scratch{Retriever(index), Ranker(options_.kernel, Labels::WithoutLocals)};
      }) {}

double Reviewer::lead_threshold() const {
  return options_.leads ? 0 : Judge::shipped().lead_threshold;
}

// Drops those that could not be shown.
void Reviewer::weigh(std::vector<Candidate>& candidates) const {
  Judge::shipped().weigh(candidates);
  const double least =
      std::min(lead_threshold() * Verdicts::kShareOfFurtherLeads, options_.settings.min_confidence);
  std::erase_if(candidates, [&](const Candidate& one) {
    return one.probability < least && !is_in_focus(one, options_.focus);
  });
}

Reviewer::Outcome Reviewer::review_function(const Context& context, const FunctionChange& change,
                                            const Hits& foreign) {
  Scratch& scratch = scratch_.local();
  const Place place = Place::whole(change.path, *new_blob(context.changeset, change.path), change.after);
  const std::vector<Range> written = written_statements(change);
  std::vector<RankedFix> proposed;
  if (!written.empty() && !change.in_tests)
    proposed = nearest_fixes(context.scene.knowledge, *change.after, written, scratch.retriever);
  const std::vector<RankedFix> closest = rank_closest(*change.after, proposed, scratch.ranker);
  const RiskModel& model = RiskModel::shipped();
  Outcome outcome{.features = context.features.read(change, closest)};
  const double risk = model.probability(outcome.features);
  outcome.function = {change.path,          change.after->name,  place.start_line,
                      place.end_line,       added_lines(change), risk,
                      change.after->content};
  const double set_threshold = options_.settings.risk_threshold;
  if (!change.is_data() &&
      (set_threshold > 0 ? risk >= set_threshold : options_.risk_notes && risk >= model.note_threshold)) {
    outcome.risk_note = {.kind = Finding::Risk,
                         .place = place,
                         .confidence = risk,
                         .reasons = model.reasons(outcome.features)};
    if (!closest.empty()) outcome.risk_note->fix = *closest.front().fix;
  }

  add_fixes(foreign, proposed);
  outcome.candidates = find_known_bugs(context.scene, change, proposed);
  // As long as the search finds likely copies, there may be more.
  const auto has_likely_one = [](std::span<Candidate> latest) {
    return Judge::shipped().weigh(latest) >= kLikely;
  };
  std::ranges::move(context.copies.find(change, has_likely_one), std::back_inserter(outcome.candidates));
  weigh(outcome.candidates);
  return outcome;
}

void Reviewer::conclude(const Scene& scene, const Snapshot& files, std::vector<Candidate> candidates,
                        Report& report) {
  report.known_commits = scene.knowledge.commits();
  report.known_fixes = scene.knowledge.fixes();
  report.known_fixed_functions = scene.knowledge.fixed_functions();
  Verdicts{scene,         files, versions_, options_.settings, options_.shown_leads(), lead_threshold(),
           options_.focus}
      .add_to(report, std::move(candidates));
  Silencer(sources_, options_.settings).prune(report);
}

Report Reviewer::review(const Knowledge& knowledge, const Changeset& changeset, const Occasion& occasion,
                        std::vector<Features>* features) {
  const Scene scene(knowledge, changeset, sources_);
  const Context context{scene, changeset, {knowledge, changeset}, {scene, versions_, occasion.base}};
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

  Report report{.skipped = changeset.skipped, .left_out = changeset.left_out};
  for (const FunctionChange& change : changeset.functions) {
    if (change.old_path != change.path) report.moves.emplace(change.old_path, change.path);
  }
  add_lost_fixes(knowledge, sources_, changeset, occasion, report);
  std::vector<Candidate> candidates;
  double summed_risk = 0;
  for (size_t i = 0; Outcome & outcome : outcomes) {
    std::ranges::move(outcome.candidates, std::back_inserter(candidates));
    if (outcome.risk_note) report.findings.push_back(std::move(*outcome.risk_note));
    if (changes[i++]->is_data()) continue;
    summed_risk += outcome.function.risk;
    report.functions.push_back(std::move(outcome.function));
    if (features != nullptr) features->push_back(outcome.features);
  }
  report.risk = RiskModel::shipped().commit_probability(summed_risk);
  const FileChanges& all_files = occasion.all_files != nullptr ? *occasion.all_files : changeset.files;
  conclude(scene, Snapshot(sources_, occasion.base, all_files), std::move(candidates), report);
  std::ranges::stable_sort(report.findings, {}, [](const Finding& finding) {
    return std::tie(finding.place.path, finding.place.function.offset);
  });
  keep_riskiest(report.findings);
  // A staged merge lists only the files that no parent has, but the result differs from the base in more.
  confirm_suggestions(sources_, occasion.base,
                      occasion.sides.empty() ? all_files : occasion.sides.front().files, report.findings);
  return report;
}

Report Reviewer::audit(const Knowledge& knowledge, const std::string& commit, const FileChanges& changes,
                       const std::vector<std::string>& paths) {
  const Changeset no_change;
  const Scene scene(knowledge, no_change, sources_);
  const Snapshot files(sources_, commit, changes);
  std::vector<TreeEntry> entries = files.entries();
  std::erase_if(entries, [&](const TreeEntry& entry) { return !is_under(entry.path, paths); });
  Report report;
  std::vector<Candidate> candidates = search_tree(
      scene, files, entries, options_.others.get(), [&](std::vector<Candidate>& found) { weigh(found); },
      report);
  conclude(scene, files, std::move(candidates), report);
  confirm_suggestions(sources_, commit, changes, report.findings);
  return report;
}

void keep_leads(Report& report, size_t count) {
  if (report.leads.size() <= count) return;
  if (count > 0) report.more_leads = report.leads.size() - count;
  report.leads.resize(count);
}

}  // namespace dejabug
