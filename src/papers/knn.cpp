#include "papers/knn.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "history/szz.h"
#include "judge/pruning.h"

namespace dejabug {
namespace {

// Thread-safe. The index must hold the paper's corpus, and `knowledge` must not move.
class KnnClassifier {
 public:
  KnnClassifier(const Knowledge& knowledge, size_t k);

  std::optional<Finding> classify(const Place& place, std::span<const OtherRepositories::Hit> foreign,
                                  Retriever& retriever, Ranker& ranker) const;

 private:
  bool in_corpus(const FixEntry& entry) const;
  PastFix fix_of(uint32_t inducing, const PastFix& written) const;

  const Knowledge& knowledge_;
  size_t k_;
  std::map<uint32_t, uint32_t> first_fixes_;
  size_t population_ = 0;
};

KnnClassifier::KnnClassifier(const Knowledge& knowledge, size_t k)
    : knowledge_(knowledge),
      k_(k),
      first_fixes_(first_fixes(knowledge.index().for_blame(), knowledge.known())) {
  population_ = std::ranges::count_if(knowledge.index().entries(),
                                      [&](const FixEntry& entry) { return in_corpus(entry); });
}

bool KnnClassifier::in_corpus(const FixEntry& entry) const {
  if (entry.collection != kPaperCorpus) return false;
  return knowledge_.is_known_fix(entry.commit) ||
         (first_fixes_.contains(entry.commit) && knowledge_.index().verdict(entry.commit).refactoring == 0);
}

// Shows the fix's edit of the same function, or else its first.
PastFix KnnClassifier::fix_of(uint32_t inducing, const PastFix& written) const {
  const Index& index = knowledge_.index();
  const uint32_t fix = first_fixes_.at(inducing);
  PastFix shown{.commit = {.id = index.history().id(fix)}};
  for (uint32_t number = 0; number < index.entries().size(); ++number) {
    const FixEntry& entry = index.entries()[number];
    if (entry.commit != fix || entry.collection != kFixes) continue;
    const std::shared_ptr<const PastFix> edited = index.past_fix(number);
    if (!shown.after || edited->before->name == written.after->name) shown = *edited;
  }
  return shown;
}

std::optional<Finding> KnnClassifier::classify(const Place& place,
                                               std::span<const OtherRepositories::Hit> foreign,
                                               Retriever& retriever, Ranker& ranker) const {
  const Index& index = knowledge_.index();
  const std::vector<Retrieved> candidates = retriever.closest(
      {.terms = text_terms(*place.function), .population = population_, .admits = [&](const FixEntry& d) {
         return in_corpus(d);
       }});
  std::vector<std::shared_ptr<const PastFix>> past;
  std::vector<const Function*> functions;
  functions.reserve(candidates.size() + foreign.size());
  for (const Retrieved& candidate : candidates) {
    functions.push_back(past.emplace_back(index.past_fix(candidate.entry))->after.function.get());
  }
  for (const OtherRepositories::Hit& hit : foreign)
    functions.push_back(&*(hit.inducing ? hit.inducing->after : hit.proposed.fix->after));
  const std::vector<double> similarities = ranker.similarities(*place.function, functions);
  std::vector<size_t> order(functions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return similarities[i]; });
  order.resize(std::min(order.size(), k_));
  for (const size_t i : order) {
    if (i >= candidates.size()) {
      const OtherRepositories::Hit& hit = foreign[i - candidates.size()];
      if (hit.inducing)
        return Finding{Finding::ResemblesBug, place, similarities[i], *hit.proposed.fix, hit.inducing};
      continue;
    }
    const uint32_t commit = index.entries()[candidates[i].entry].commit;
    if (!first_fixes_.contains(commit)) continue;
    return Finding{.kind = Finding::ResemblesBug,
                   .place = place,
                   .confidence = similarities[i],
                   .fix = fix_of(commit, *past[i]),
                   .inducing = *past[i]};
  }
  return std::nullopt;
}

}  // namespace

Review check_by_knn(size_t k, Project& project, const Subject& subject, const ReviewOptions& options) {
  const auto classify = [&](const Knowledge& knowledge, const Changeset& changeset) {
    Report report = Reviewer(project.sources, knowledge.index(), {options.settings, options.kernel})
                        .review(knowledge, changeset, {.base = subject.base, .all_files = &subject.files});
    std::vector<Place> places;
    std::vector<OtherRepositories::Question> questions;
    for (const FunctionChange& change : changeset.functions) {
      if (!change.writes_code() || written_statements(change).empty()) continue;
      places.push_back(Place::whole(change.path, *new_blob(changeset, change.path), change.after));
      const bool stays_here = change.in_tests;
      questions.push_back({&*change.after, stays_here ? std::vector<Range>() : written_statements(change)});
    }
    const auto foreign =
        ask_others(options.others.get(), knowledge, questions, OtherRepositories::Wanted::FixesAndInducing);
    const KnnClassifier classifier(knowledge, k);
    Retriever retriever(knowledge.index());
    Ranker ranker(options.kernel, Labels::Spelled);
    report.findings.clear();
    report.leads.clear();
    report.ignored = 0;
    for (size_t i = 0; i < places.size(); ++i) {
      if (std::optional<Finding> finding = classifier.classify(places[i], foreign[i], retriever, ranker))
        report.findings.push_back(std::move(*finding));
    }
    Silencer(project.sources, options.settings).prune(report);
    return report;
  };
  return check_with(classify, {.paper_corpus = true}, project, subject, options);
}

}  // namespace dejabug
