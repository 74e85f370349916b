#include "review/knn.h"

#include <algorithm>
#include <numeric>

#include "history/szz.h"

namespace dejabug {

KnnClassifier::KnnClassifier(const Knowledge& knowledge, size_t k)
    : knowledge_(knowledge), k_(k), first_fixes_(first_fixes(knowledge.index(), knowledge.known())) {
  population_ = std::ranges::count_if(knowledge.index().documents(),
                                      [&](const Document& document) { return in_corpus(document); });
}

bool KnnClassifier::in_corpus(const Document& document) const {
  if (document.collection != kPaperCorpus) return false;
  return knowledge_.is_known_fix(document.commit) ||
         (first_fixes_.contains(document.commit) &&
          knowledge_.index().verdict(document.commit).refactoring == 0);
}

// Shows the fix's edit of the same function, or else its first.
PastChange KnnClassifier::fix_of(uint32_t inducing, const Lesson& lesson) const {
  const Index& index = knowledge_.index();
  const uint32_t fix = first_fixes_.at(inducing);
  PastChange shown{.commit = {.id = index.history().id(fix)}};
  for (uint32_t number = 0; number < index.documents().size(); ++number) {
    const Document& document = index.documents()[number];
    if (document.commit != fix || document.collection != kFixes) continue;
    const std::shared_ptr<const Lesson> edited = index.lesson(number);
    if (!shown.after || edited->before->name == lesson.after->name)
      shown = {shown.commit, edited->path, edited->before, edited->after};
  }
  return shown;
}

std::optional<Finding> KnnClassifier::classify(const Place& place,
                                               std::span<const OtherRepositories::Hit> foreign,
                                               Retriever& retriever, Ranker& ranker) const {
  const Index& index = knowledge_.index();
  const std::vector<Candidate> candidates = retriever.closest(
      {.terms = text_terms(*place.function), .population = population_, .admits = [&](const Document& d) {
         return in_corpus(d);
       }});
  std::vector<std::shared_ptr<const Lesson>> lessons;
  std::vector<const Function*> functions;
  functions.reserve(candidates.size() + foreign.size());
  for (const Candidate& candidate : candidates) {
    functions.push_back(lessons.emplace_back(index.lesson(candidate.document))->after.function.get());
  }
  for (const OtherRepositories::Hit& hit : foreign)
    functions.push_back(&*(hit.inducing ? hit.inducing->after : hit.neighbour.fix.after));
  const std::vector<double> similarities = ranker.similarities(*place.function, functions);
  std::vector<size_t> order(functions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return similarities[i]; });
  order.resize(std::min(order.size(), k_));
  for (const size_t i : order) {
    if (i >= candidates.size()) {
      const OtherRepositories::Hit& hit = foreign[i - candidates.size()];
      if (hit.inducing)
        return Finding{Finding::ResemblesBug, place, similarities[i], hit.neighbour.fix, hit.inducing};
      continue;
    }
    const uint32_t commit = index.documents()[candidates[i].document].commit;
    if (!first_fixes_.contains(commit)) continue;
    return Finding{
        .kind = Finding::ResemblesBug,
        .place = place,
        .confidence = similarities[i],
        .fix = fix_of(commit, *lessons[i]),
        .inducing = PastChange{{.id = index.history().id(commit)}, lessons[i]->path, {}, lessons[i]->after}};
  }
  return std::nullopt;
}

}  // namespace dejabug
