#include "papers/eval_defects.h"

#include <map>
#include <set>

#include "app/check.h"
#include "app/replay.h"
#include "base/files.h"
#include "base/measures.h"
#include "base/progress.h"
#include "base/table.h"
#include "base/text.h"
#include "history/szz.h"
#include "papers/rankers.h"
#include "papers/result_table.h"
#include "training/pair_data.h"

namespace dejabug {
namespace {

using Links = std::vector<std::pair<std::string, std::string>>;  // A fix, and a commit that induced its bug.

constexpr int kNever = INT32_MAX;

Links read_links(const std::string& path) {
  Links links;
  in_context(path, [&] {
    const Table table(read_data(path), {"faultfixingcommithash"});
    const size_t fix = table.column({"faultfixingcommithash"}, "faultFixingCommitHash");
    const size_t inducing = table.column({"faultinducingcommithash"}, "faultInducingCommitHash");
    table.for_each_row(
        [&](const Table::Row& row) { links.emplace_back(lower_case(row[fix]), lower_case(row[inducing])); });
  });
  return links;
}

struct Tally {
  Confusion top1;
  double top5 = 0;
  double reciprocal_ranks = 0;

  // `neighbours` says of each, nearest first, whether it induced a bug.
  void add(const std::vector<bool>& neighbours, bool actual) {
    constexpr size_t kTop = 5;
    top1.add(!neighbours.empty() && neighbours.front(), actual);
    const size_t rank = std::find(neighbours.begin(), neighbours.end(), actual) - neighbours.begin();
    if (rank == neighbours.size()) return;
    top5 += rank < kTop ? 1 : 0;
    reciprocal_ranks += 1 / static_cast<double>(rank + 1);
  }

  std::vector<double> row() const {
    const double inducing = ratio(top1.true_positives + top1.false_negatives, top1.total());
    return {
        top1.accuracy(), ratio(top5, top1.total()),       ratio(reciprocal_ranks, top1.total()), top1.f1(),
        top1.mcc(),      std::max(inducing, 1 - inducing)};
  }
};

// With all labels, then with those known at the time.
using Tallies = std::array<std::array<Tally, Rankers::kCount>, 2>;

class Experiment {
 public:
  Experiment(Project& project, const Links& imported) {
    std::vector<std::string> corpus;
    for (const auto& [fix, inducing] : imported) corpus.insert(corpus.end(), {fix, inducing});
    index_ = project.open_sound_index({.paper_corpus = imported.empty(), .more_corpus = corpus});
    const History& history = index_->history();
    for (const Commit& commit : history.commits())
      months_.push_back(std::stoi(format_time(commit.time, "%Y%m")));
    is_fix_.resize(months_.size());
    found_in_.resize(months_.size(), kNever);
    Ancestry all(history);
    all.move_to(index_->tips());
    const auto link = [&](uint32_t fix, uint32_t inducing) {
      if (fix == kNone || !all.contains(fix)) return;
      is_fix_[fix] = true;
      if (inducing != kNone && index_->verdict(inducing).refactoring == 0)
        found_in_[inducing] = std::min(found_in_[inducing], months_[fix]);
    };
    for (const auto& [fix, inducing] : imported)
      link(history.find_commit(fix), history.find_commit(inducing));
    if (!imported.empty()) return;
    for (uint32_t commit = 0; commit < months_.size(); ++commit)
      link(index_->verdict(commit).is_fix() ? commit : kNone, kNone);
    for (const auto& [inducing, fix] : first_fixes(index_->for_blame(), all)) link(fix, inducing);
  }

  Tallies run(const Sampling& sampling, std::mt19937_64& random) const {
    const std::span<const FixEntry> entries = index_->entries();
    std::vector<uint32_t> queries;
    for (uint32_t number = 0; number < entries.size(); ++number) {
      if (is_labelled(entries[number], kNever)) queries.push_back(number);
    }
    std::ranges::stable_sort(queries, [&](uint32_t a, uint32_t b) {
      return index_->history().comes_before(entries[a].commit, entries[b].commit);
    });
    Retriever retriever(*index_);
    Rankers rankers(sampling.labels);
    Tallies tallies;
    for (const uint32_t query : sample(queries, sampling.queries, random)) {
      const int month = months_[entries[query].commit];
      classify(query, kNever, retriever, rankers, tallies[0]);
      classify(query, month, retriever, rankers, tallies[1]);
    }
    return tallies;
  }

 private:
  // With the labels that were known before the month `horizon`.
  bool is_labelled(const FixEntry& entry, int horizon) const {
    return entry.collection == kPaperCorpus && (is_fix_[entry.commit] || found_in_[entry.commit] < horizon);
  }

  void classify(uint32_t query, int horizon, Retriever& retriever, Rankers& rankers,
                std::array<Tally, Rankers::kCount>& tallies) const {
    const std::span<const FixEntry> entries = index_->entries();
    const uint32_t commit = entries[query].commit;
    const auto admits = [&](const FixEntry& entry) {
      return months_[entry.commit] < months_[commit] && is_labelled(entry, horizon);
    };
    const FunctionPointer function = index_->past_fix(query)->after.function;
    const std::vector<Retrieved> candidates =
        retriever.closest({.terms = text_terms(*function),
                           .population = static_cast<size_t>(std::ranges::count_if(entries, admits)),
                           .admits = admits});
    if (candidates.empty()) return;
    std::vector<FunctionPointer> others;
    others.reserve(candidates.size());
    for (const Retrieved& candidate : candidates)
      others.push_back(index_->past_fix(candidate.entry)->after.function);
    for (size_t way = 0; const std::vector<uint32_t>& order : rankers.rank(function, others)) {
      std::vector<bool> inducing;
      inducing.reserve(order.size());
      for (const uint32_t i : order)
        inducing.push_back(found_in_[entries[candidates[i].entry].commit] < horizon);
      tallies[way++].add(inducing, found_in_[commit] != kNever);
    }
  }

  std::unique_ptr<Index> index_;
  std::vector<int> months_;
  std::vector<bool> is_fix_;
  std::vector<int> found_in_;  // The month of the first fix of a bug that the commit induced.
};

}  // namespace

std::string evaluate_defects(const std::vector<std::string>& repositories, const std::string& labels_path,
                             const Sampling& sampling) {
  const Links imported = labels_path.empty() ? Links() : read_links(labels_path);
  if (!labels_path.empty() && imported.empty()) throw Error("{} has no rows", labels_path);
  std::vector<ResultTable> tables;
  for (const std::string_view setting : {"all labels", "labels known at the time"}) {
    for (const std::string& way : Rankers::kNames) {
      tables.emplace_back(fmt::format("{}, {}", way, setting),
                          std::vector<std::string>{"Project (queries)", "Top-1 (accuracy)", "Top-5", "MRR",
                                                   "F-score", "MCC", "Majority class"});
    }
  }
  std::mt19937_64 random(sampling.seed);
  for (const std::string& repository : repositories) {
    Project project(repository);
    const Tallies tallies = Experiment(project, imported).run(sampling, random);
    if (tallies[0][0].top1.total() == 0)
      notice(fmt::format("{} has no labelled change with an earlier one to compare", repository));
    for (size_t i = 0; i < tables.size(); ++i) {
      const Tally& tally = tallies[i / Rankers::kCount][i % Rankers::kCount];
      if (tally.top1.total() > 0)
        tables[i].add(fmt::format("{} ({})", printable(project.repository.name()), tally.top1.total()),
                      tally.row());
    }
  }
  std::string text;
  for (const ResultTable& table : tables) text += table.text_with_means();
  return text;
}

}  // namespace dejabug
