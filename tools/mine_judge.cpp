// Prints the judge's training rows for one repository: the candidates of some of its commits, and what
// history did with each. With --show it instead reads rows, and prints where each target stands.

#include <iostream>
#include <mutex>

#include "app/hindsight.h"
#include "app/project.h"
#include "base/progress.h"
#include "detect/tree_search.h"
#include "judge_rows.h"

namespace dejabug {
namespace {

// Neighbouring commits read the same functions, so runs of them are cheaper than a scattered sample.
constexpr size_t kRuns = 12;
constexpr size_t kRunLength = 200;
constexpr size_t kShortHash = 12;
constexpr size_t kMaxFunctions = 60;

class Miner {
 public:
  explicit Miner(const std::filesystem::path& folder)
      : name_(folder.filename()),
        project_(folder),
        index_(project_.open_sound_index()),
        history_(index_->history()),
        hindsight_(*index_),
        versions_(project_.sources) {}

  void mine() {
    std::vector<uint32_t> settled = commits_in_order(*index_);
    std::erase_if(settled, [&](uint32_t commit) {
      const CommitShape& shape = history_.commits()[commit].shape;
      const size_t functions = shape.edited_functions + shape.added_functions;
      return history_.is_merge(commit) || history_.parents(commit).empty() || functions == 0 ||
             functions > kMaxFunctions || !hindsight_.is_settled(commit);
    });
    if (settled.empty()) throw Error("{} has no commit that is a year older than its newest", name_);
    std::vector<uint32_t> sample;
    const size_t stride = std::max<size_t>(settled.size() / kRuns, 1);
    for (size_t i = 0; i < settled.size(); ++i) {
      if ((settled.size() - 1 - i) % stride < kRunLength) sample.push_back(settled[i]);
    }
    revisit(project_.sources, *index_, sample,
            [&](const PastChange& change) { return [text = rows_of(change)] { std::cout << text; }; });
    std::cout << rows_of_audit(settled[settled.size() / 2]) << rows_of_audit(settled.back());
  }

 private:
  Row row_of(uint32_t commit, const Candidate& candidate) const {
    const PastFix& source = *candidate.precedent->code;
    const Target& target = *candidate.target;
    const Tweak& tweak = candidate.tweak();
    const std::string fix =
        (target.change == nullptr ? "audit:" : "") + source.commit.id.substr(0, kShortHash);
    Row row{.key = {name_, history_.id(commit).substr(0, kShortHash),
                    candidate.is_of_past_fix() ? fix : "change", source.path, source.after->name,
                    tweak.added.begin, target.path, target.code->name, candidate.statements.begin},
            .content = target.code->content,
            .line = target.code->line_range(candidate.statements).begin,
            .source_line = source.after.start_line + source.after->line_range(tweak.added).begin,
            .evidence = candidate.evidence};
    const Fate fate = target.is_hidden ? Fate{Fate::SameEdit, commit}
                                       : hindsight_.fate(commit, target.path, *target.code,
                                                         candidate.statements.begin, tweak.identity);
    row.sequel.is_of_fix = candidate.is_of_past_fix() || index_->verdict(commit).is_fix();
    if (fate.outcome == Fate::Unconfirmed) return row;
    row.sequel.after_days = static_cast<uint32_t>(
        days_between(history_.commits()[commit].time, history_.commits()[fate.commit].time));
    row.sequel.outcome = target.is_hidden                 ? Row::Hidden
                         : fate.outcome == Fate::SameEdit ? Row::Later
                                                          : Row::OtherFix;
    row.by_commit = history_.id(fate.commit).substr(0, kShortHash);
    row.sequel.by_fix = index_->verdict(fate.commit).is_fix();
    row.sequel.by_functions = history_.commits()[fate.commit].shape.edited_functions;
    return row;
  }

  std::string rows_of(const PastChange& past) {
    const Scene scene(past.knowledge, past.changeset, project_.sources);
    const CopyFinder copies(scene, versions_, past.base, CopyFinder::Targets::AlsoHidden);
    Retriever retriever(*index_);
    // A commit without candidates counts too, for the share of commits that the judge speaks on.
    std::string text = fmt::format("{}\t{}\n", name_, history_.id(past.commit).substr(0, kShortHash));
    for (const FunctionChange& change : past.changeset.functions) {
      if (!change.writes_code() || change.in_tests) continue;
      const std::vector<RankedFix> proposed =
          nearest_fixes(past.knowledge, *change.after, written_statements(change), retriever);
      for (const Candidate& candidate : find_known_bugs(scene, change, proposed))
        text += row_of(past.commit, candidate).text();
      for (const Candidate& candidate : copies.find(change, [](std::span<Candidate>) { return false; }))
        text += row_of(past.commit, candidate).text();
    }
    return text;
  }

  std::string rows_of_audit(uint32_t commit) {
    Knowledge knowledge(*index_);
    knowledge.move_to({&commit, 1}, {&commit, 1});
    const Changeset no_change;
    const Scene scene(knowledge, no_change, project_.sources);
    const std::string id = history_.id(commit);
    Report report;
    std::string text;
    for (const Candidate& candidate : search_tree(
             scene, Snapshot(project_.sources, id, no_change.files), project_.repository.list_tree(id),
             nullptr, [](std::vector<Candidate>&) {}, report))
      text += row_of(commit, candidate).text();
    return text;
  }

  std::string name_;
  Project project_;
  std::unique_ptr<Index> index_;
  const History& history_;
  Hindsight hindsight_;
  VersionReader versions_;
};

// For each row on standard input, its key and the first, the marked and the last line of its target.
void show_targets(const std::filesystem::path& folder) {
  Project project(folder);
  for (std::string line; std::getline(std::cin, line);) {
    const Row row = Row::parse(line);
    const std::string object = project.repository.resolve(row.key.commit) + ":" + row.key.path;
    const Extraction all =
        project.sources.functions(*project.sources.file(object, *language_of_path(row.key.path)));
    const auto found =
        std::ranges::find(all.functions, row.content, [](const PlacedFunction& one) { return one->content; });
    if (found == all.functions.end()) {
      notice(fmt::format("{} does not hold {}", object, row.key.function));
      continue;
    }
    fmt::print("{}\t{}\t{}\t{}\n", row.key.text(), found->start_line, found->start_line + row.line,
               found->end_line());
  }
}

}  // namespace
}  // namespace dejabug

int main(int argc, char** argv) {
  try {
    if (argc == 3 && std::string_view(argv[1]) == "--show") {
      dejabug::show_targets(argv[2]);
    } else if (argc == 2) {
      dejabug::Miner(argv[1]).mine();
    } else {
      throw dejabug::Error("usage: mine-judge REPOSITORY > ROWS, or mine-judge --show REPOSITORY < ROWS");
    }
    return 0;
  } catch (const std::exception& error) {
    dejabug::notice(error.what());
    return 2;
  }
}
