#include "papers/eval_retrieval.h"

#include <map>
#include <set>

#include "app/check.h"
#include "app/replay.h"
#include "base/files.h"
#include "base/text.h"
#include "papers/rankers.h"
#include "papers/result_table.h"
#include "training/pair_data.h"

namespace dejabug {
namespace {

constexpr size_t kMostCandidates = 3000;
constexpr uint32_t kLeastLines = 6;

// Ranks the pool, without the query and what `ignored` names, for one query.
void score_query(const Benchmark& benchmark, uint32_t query, const std::vector<uint32_t>& pool,
                 const std::function<bool(uint32_t)>& is_relevant,
                 const std::function<bool(uint32_t)>& is_ignored, Rankers& rankers, RetrievalScore& score) {
  std::vector<FunctionPointer> others;
  std::vector<bool> relevant;
  for (const uint32_t entry : pool) {
    if (entry == query || is_ignored(entry)) continue;
    others.push_back(benchmark.entries[entry].function.function);
    relevant.push_back(is_relevant(entry));
  }
  score.add(rankers, benchmark.entries[query].function.function, others, relevant);
}

std::string per_functionality(const Benchmark& benchmark, const Sampling& sampling, std::mt19937_64& random) {
  std::map<int, std::vector<uint32_t>> pools;
  for (uint32_t entry = 0; entry < benchmark.entries.size(); ++entry) {
    for (const int functionality : benchmark.entries[entry].lookalike_of)
      pools[functionality].push_back(entry);
    if (benchmark.entries[entry].functionality != 0)
      pools[benchmark.entries[entry].functionality].push_back(entry);
  }
  ResultTable table("RQ1: true against false positives, per functionality that has both",
                    RetrievalScore::columns("Functionality"));
  for (const auto& [number, all] : pools) {
    const std::vector<uint32_t> pool = sample(all, kMostCandidates, random);
    const auto is_true = [&, functionality = number](uint32_t entry) {
      return benchmark.entries[entry].functionality == functionality;
    };
    std::vector<uint32_t> queries;
    std::ranges::copy_if(pool, std::back_inserter(queries), is_true);
    if (queries.size() < 2 || queries.size() == pool.size()) continue;
    Rankers rankers(sampling.labels);
    RetrievalScore score;
    for (const uint32_t query : sample(queries, sampling.queries, random)) {
      score_query(benchmark, query, pool, is_true, [](uint32_t) { return false; }, rankers, score);
    }
    table.add(std::to_string(number), score.means());
  }
  return table.text_with_means();
}

std::string per_type(const Benchmark& benchmark, const Sampling& sampling, std::mt19937_64& random) {
  const std::span<const std::string_view> types = std::span(kCloneTypeNames).first(4);
  std::map<uint32_t, std::map<uint32_t, std::string_view>> clones;
  for (const auto& [a, b, label] : benchmark.pairs) {
    const bool large = std::min(benchmark.entries[a].function->line_count(),
                                benchmark.entries[b].function->line_count()) >= kLeastLines;
    if (large && a != b && std::ranges::find(types, label) != types.end())
      clones[a][b] = clones[b][a] = label;
  }
  std::vector<uint32_t> pool;
  pool.reserve(clones.size());
  for (const auto& [entry, partners] : clones) pool.push_back(entry);
  shuffle(pool, random);
  ResultTable table(
      fmt::format("RQ3: per type, among {} functions; a query's clones of other types are left out",
                  pool.size()),
      RetrievalScore::columns("Type"));
  Rankers rankers(sampling.labels);
  for (const std::string_view type : types) {
    RetrievalScore score;
    for (const uint32_t query : pool) {
      const auto& partners = clones[query];
      if (score.queries() >= static_cast<double>(sampling.queries)) break;
      if (std::ranges::none_of(partners, [&](const auto& partner) { return partner.second == type; }))
        continue;
      const auto is_relevant = [&](uint32_t entry) {
        return partners.contains(entry) && partners.at(entry) == type;
      };
      score_query(
          benchmark, query, pool, is_relevant,
          [&](uint32_t entry) { return partners.contains(entry) && !is_relevant(entry); }, rankers, score);
    }
    table.add(type, score.means());
  }
  return table.text();
}

// The old versions that one commit gave the same edit.
struct EditedTogether {
  uint32_t parent;
  std::set<uint64_t> contents;
};

std::vector<EditedTogether> edited_together(const Index& index) {
  const History& history = index.history();
  std::vector<EditedTogether> groups;
  for (const uint32_t commit : commits_in_order(index)) {
    std::map<std::pair<uint32_t, uint32_t>, std::set<uint64_t>> by_edit;
    for (const Change& change : history.changes_of(commit)) {
      if (!change.changes_behaviour() || history.versions()[change.before].statements < kLeastLines) continue;
      by_edit[{change.removed_hash, change.added_hash}].insert(history.versions()[change.before].content);
    }
    const auto is_group = [](const auto& entry) { return entry.second.size() > 1; };
    const auto group = std::ranges::find_if(by_edit, is_group);
    if (group != by_edit.end() && history.parents(commit).size() == 1)
      groups.push_back({history.parents(commit).front(), group->second});
  }
  return groups;
}

RetrievalScore score_same_edit(Project& project, const Sampling& sampling, std::mt19937_64& random) {
  const std::unique_ptr<Index> index = project.open_sound_index();
  std::vector<EditedTogether> groups = sample(edited_together(*index), sampling.queries, random);
  std::ranges::sort(groups, {}, &EditedTogether::parent);
  Rankers rankers(sampling.labels);
  RetrievalScore score;
  for (const EditedTogether& group : groups) {
    FunctionPointer query;
    std::vector<FunctionPointer> others;
    std::vector<bool> relevant;
    for (const TreeEntry& entry : project.repository.list_tree(index->history().id(group.parent))) {
      const Language* language = language_of_path(entry.path);
      if (!is_reviewed(index->kinds().of_path(entry.path))) continue;
      for (const PlacedFunction& placed :
           project.sources.functions(*project.sources.file(entry.blob, *language)).functions) {
        if (!query && placed->content == *group.contents.begin()) {
          query = placed.function;
        } else if (placed->statements.size() >= kLeastLines) {
          others.push_back(placed.function);
          relevant.push_back(group.contents.contains(placed->content));
        }
      }
    }
    if (query) score.add(rankers, query, others, relevant);
  }
  return score;
}

}  // namespace

std::string evaluate_clone_retrieval(const Benchmark& benchmark, const Sampling& sampling) {
  std::mt19937_64 random(sampling.seed);
  const std::string first = per_functionality(benchmark, sampling, random);
  return first + per_type(benchmark, sampling, random);
}

std::string evaluate_same_edit(const std::vector<std::string>& repositories, const Sampling& sampling) {
  std::mt19937_64 random(sampling.seed);
  ResultTable table("RQ2: functions that got the same edit, among all of their project",
                    RetrievalScore::columns("Project (queries)"));
  for (const std::string& repository : repositories) {
    Project project(repository);
    const RetrievalScore score = score_same_edit(project, sampling, random);
    if (score.queries() > 0)
      table.add(fmt::format("{} ({})", printable(project.repository.name()), score.queries()), score.means());
  }
  return table.text_with_means();
}

}  // namespace dejabug
