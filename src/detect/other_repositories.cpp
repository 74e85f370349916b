#include "detect/other_repositories.h"

namespace dejabug {

std::vector<std::vector<OtherRepositories::Hit>> ask_others(
    OtherRepositories* others, const Knowledge& knowledge,
    const std::vector<OtherRepositories::Question>& questions, OtherRepositories::Wanted wanted) {
  using Hits = std::vector<OtherRepositories::Hit>;
  std::vector<Hits> lists(questions.size());
  if (others == nullptr) return lists;
  std::vector<OtherRepositories::Question> asked = questions;
  std::erase_if(asked, [](const auto& question) { return question.written.empty(); });
  std::vector<Hits> answers = others->ask(asked, wanted);
  for (size_t i = 0, answer = 0; i < lists.size(); ++i) {
    if (!questions[i].written.empty()) lists[i] = std::move(answers[answer++]);
    // A fork has pushed some of this repository's own commits. The local history knows better whether they
    // still count.
    std::erase_if(lists[i], [&](const OtherRepositories::Hit& hit) {
      const uint32_t commit = knowledge.index().history().find_commit(hit.proposed.fix->commit.id);
      return commit != kNone && knowledge.known().contains(commit);
    });
  }
  return lists;
}

void add_fixes(std::span<const OtherRepositories::Hit> hits, std::vector<RankedFix>& proposed) {
  for (const OtherRepositories::Hit& hit : hits) {
    if (!hit.inducing) proposed.push_back(hit.proposed);
  }
}

}  // namespace dejabug
