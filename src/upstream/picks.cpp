#include "upstream/picks.h"

#include <fmt/format.h>

#include "base/pattern.h"

namespace dejabug {
namespace {

// A pick keeps the author's date. Without that, only a long subject is likely to mean the same change.
std::pair<std::string, int64_t> subject_key(const CommitInfo& commit) {
  constexpr size_t kTellingBytes = 30;
  static const Pattern pull_requests(R"((?:\s*\(#\d+\))+$)");
  std::string subject(commit.subject());
  RE2::Replace(&subject, pull_requests, "");
  return {subject, subject.size() < kTellingBytes ? commit.author_time : 0};
}

}  // namespace

Picks::Picks(const History& history, uint32_t tip, Repository& repository, const std::string& commit)
    : shared_(history) {
  static const Pattern trailer(
      R"((?i)(?:cherry[ -]picked from commit|backport of|upstream commit|^commit)[: ]+([0-9a-f]{40,64})\b)");
  Ancestry upstream(history);
  upstream.move_to({&tip, 1});
  // Another clone may have only the older of upstream's commits.
  std::vector<std::string> known = {history.id(tip)};
  const bool has_tip = repository.find_commit(known.front()).has_value();
  for (uint32_t number = 0; !has_tip && number < history.commits().size(); ++number) {
    if (upstream.contains(number)) known.push_back(history.id(number));
  }
  std::vector<uint32_t> edge;
  const auto note_if_shared = [&](const std::string& id) {
    if (const uint32_t number = history.find_commit(id); number != kNone && upstream.contains(number))
      edge.push_back(number);
  };
  note_if_shared(commit);
  for (const CommitInfo& own : repository.list_commits({commit}, known)) {
    std::ranges::for_each(own.parents, note_if_shared);
    subjects_[subject_key(own)] = own.id;
    re2::StringPiece rest(own.message);
    for (std::string id; RE2::FindAndConsume(&rest, trailer, &id);) named_[id] = own.id;
  }
  shared_.move_to(edge);
}

std::string Picks::evidence_of(uint32_t number, const CommitInfo& commit) const {
  if (shares(number)) return "it is in the history here";
  if (const auto pick = named_.find(commit.id); pick != named_.end())
    return fmt::format("{:.10} picked it", pick->second);
  const auto namesake = subjects_.find(subject_key(commit));
  return namesake == subjects_.end() ? "" : fmt::format("{:.10} has its subject", namesake->second);
}

}  // namespace dejabug
