#include "upstream/prerequisites.h"

#include <algorithm>
#include <map>

#include "index/terms.h"

namespace dejabug {
namespace {

constexpr double kMostOfIt = 0.5;

// The commits that wrote what a fix edits, and that the tree lacks, with their shares of the fix.
using Writers = std::map<uint32_t, double>;

class Linker {
 public:
  Linker(const Comparison& comparison, std::span<const uint32_t> commits, std::span<FixVerdict> verdicts)
      : with_(comparison), history_(comparison.index.history()), szz_(comparison.index.for_blame()) {
    for (size_t i = 0; i < commits.size(); ++i) {
      verdicts_[commits[i]] = &verdicts[i];
      // What a merge brings stands or falls with it.
      for (const uint32_t part : history_.merged_by(commits[i])) stands_for_.emplace(part, commits[i]);
    }
    for (uint32_t version = 0; version < history_.versions().size(); ++version)
      first_versions_.try_emplace(history_.versions()[version].name, version);
    const std::span<const FixEntry> entries = comparison.index.entries();
    for (uint32_t entry = 0; entry < entries.size(); ++entry) {
      if (entries[entry].collection == kFixes) entries_[entries[entry].change] = entry;
    }
  }

  Writers writers_of(uint32_t fix) {
    Writers writers;
    double total = 0;
    for (const Suspect& suspect : szz_.suspects(fix)) {
      total += suspect.weight;
      const uint32_t commit = judged_as(history_.changes()[suspect.change].commit);
      if (!is_older(commit) && !is_in_tree(suspect)) writers[commit] += suspect.weight;
    }
    for (auto& [commit, share] : writers) share /= total;
    return writers;
  }

  // Null if it was not judged.
  FixVerdict* verdict_on(uint32_t commit) const {
    const auto found = verdicts_.find(commit);
    return found == verdicts_.end() ? nullptr : found->second;
  }

  bool is_older(uint32_t commit) const {
    const FixVerdict* verdict = verdict_on(commit);
    return (with_.knowledge.base().contains(commit) || with_.picks.shares(commit)) &&
           (verdict == nullptr || !verdict->is_lacked());
  }

  // Adds the names in the fix's new code that an earlier commit brought and the tree lacks, and those
  // commits.
  void add_new_names(uint32_t fix, FixVerdict& verdict, Writers& writers) const {
    for (size_t i = 0; i < verdict.readings.size(); ++i) {
      const Piece::Passage& after = verdict.fix.pieces[i].after;
      const Reading& reading = verdict.readings[i];
      for (size_t at = 0; reading.file != nullptr && at < after.atoms.size(); ++at) {
        const Atom& atom = after.atoms[at];
        if (!after.edited[at] || atom.kind != Atom::Name || reading.renaming.contains(atom.hash) ||
            with_.tree.has_word(atom.hash))
          continue;
        const std::string name(atom.in(after.text));
        const uint32_t first = first_user_of(name);
        if (first == kNone || judged_as(first) == fix || !history_.comes_before(first, fix) ||
            std::ranges::find(verdict.new_names, name) != verdict.new_names.end())
          continue;
        verdict.new_names.push_back(name);
        if (!is_older(first)) writers.try_emplace(judged_as(first));
      }
    }
  }

 private:
  uint32_t judged_as(uint32_t commit) const {
    return verdicts_.contains(commit) || !stands_for_.contains(commit) ? commit : stands_for_.at(commit);
  }

  bool is_in_tree(const Suspect& suspect) const {
    if (with_.inventory.versions[history_.changes()[suspect.edited_by].before]) return true;
    const auto entry = entries_.find(suspect.edited_by);
    if (entry == entries_.end()) return false;
    const FunctionPointer before = with_.index.past_fix(entry->second)->before.function;
    return with_.inventory.has(before->short_name(), before->statements.at(suspect.statement));
  }

  uint32_t first_user_of(std::string_view name) const {
    uint32_t first = kNone;
    std::vector<uint32_t> versions = with_.knowledge.holders().gainers(name_term(name));
    if (const auto defined = first_versions_.find(history_.find_string(name));
        defined != first_versions_.end())
      versions.push_back(defined->second);
    for (const uint32_t version : versions) {
      for (const uint32_t change : history_.producers(version)) {
        const uint32_t commit = history_.changes()[change].commit;
        if (with_.knowledge.known().contains(commit) &&
            (first == kNone || history_.comes_before(commit, first)))
          first = commit;
      }
    }
    return first;
  }

  const Comparison& with_;
  const History& history_;
  Szz szz_;
  std::map<uint32_t, FixVerdict*> verdicts_;
  std::map<uint32_t, uint32_t> stands_for_;
  absl::flat_hash_map<uint32_t, uint32_t> first_versions_;  // By name.
  absl::flat_hash_map<uint32_t, uint32_t> entries_;         // By change.
};

double share_of_exact_old_code(const FixVerdict& verdict) {
  double exact = 0;
  double all = 0;
  verdict.for_each_counted([&](const Part& /*part*/, const PartReading& reading) {
    exact += reading.is_exact && reading.state == PartReading::Old ? 1 : 0;
    ++all;
  });
  return exact / std::max(all, 1.0);
}

bool has_new_code(const FixVerdict& verdict) {
  bool found = false;
  verdict.for_each_counted([&](const Part& part, const PartReading& reading) {
    found |= reading.state == PartReading::New && part.writes_lines();
  });
  return found;
}

// A fix that is here vouches for the earlier ones whose lines it replaced.
void credit_rewritten(const Linker& linker, const FixVerdict& verdict, const Writers& writers) {
  if (verdict.status != FixVerdict::Present || !has_new_code(verdict)) return;
  for (const auto& [writer, share] : writers) {
    FixVerdict* earlier = linker.verdict_on(writer);
    if (earlier != nullptr && earlier->status != FixVerdict::Present && !earlier->is_reverted &&
        share >= kMostOfIt && share_of_exact_old_code(*earlier) == 0)
      earlier->decide(FixVerdict::Present,
                      fmt::format("{:.10} rewrote its code, and is here", verdict.fix.commit.id));
  }
}

// If the tree lacks the commits that wrote what a fix edits, it may well lack the bug.
void weigh_writers(const Linker& linker, const History& history, FixVerdict& verdict,
                   const Writers& writers) {
  double in_fixes = 0;
  double in_others = 0;
  const FixVerdict* followed = nullptr;
  std::pair<double, uint32_t> chief;
  for (const auto& [writer, share] : writers) {
    const FixVerdict* earlier = linker.verdict_on(writer);
    const bool is_needed = earlier != nullptr && earlier->is_needed();
    (is_needed ? in_fixes : in_others) += share;
    if (is_needed) followed = earlier;
    if (!is_needed) chief = std::max(chief, {share, writer});
  }
  constexpr double kNearlyAll = 0.7;
  const double exact = share_of_exact_old_code(verdict);
  if (verdict.is_reverted || exact >= kMostOfIt || (exact > 0 && in_others <= kNearlyAll)) return;
  if (in_fixes > kMostOfIt && !verdict.is_lacked() && !has_new_code(verdict)) {
    verdict.decide(FixVerdict::Absent,
                   fmt::format("it mends the code of {:.10}, and must follow that", followed->fix.commit.id));
    verdict.follows = followed;
  } else if (in_others > kMostOfIt && (verdict.is_lacked() || verdict.status == FixVerdict::Unknown)) {
    verdict.decide(
        FixVerdict::Unknown,
        fmt::format("it edits lines from {:.10}; only their older form is here", history.id(chief.second)));
  } else if (in_others > kMostOfIt && verdict.status == FixVerdict::Present && !has_new_code(verdict)) {
    verdict.decide(FixVerdict::Absent,
                   fmt::format("it removes code from {:.10}, which is not here", history.id(chief.second)));
  }
}

// A fix to a newer feature often edits some old code as well.
void doubt_if_built_on_others(const Linker& linker, FixVerdict& verdict, const Writers& writers) {
  constexpr double kAll = 0.99;
  const bool needs_others = std::ranges::any_of(writers, [&](const auto& writer) {
    const FixVerdict* earlier = linker.verdict_on(writer.first);
    return earlier == nullptr || !earlier->is_needed();
  });
  if (verdict.is_lacked() && needs_others &&
      verdict.old_share < (verdict.new_names.empty() ? kMostOfIt : kAll))
    verdict.decide(FixVerdict::Unknown, verdict.reason + ", but the rest is about newer code");
}

}  // namespace

void link_fixes(const Comparison& comparison, const Repository& upstream, std::span<const uint32_t> commits,
                std::span<FixVerdict> verdicts) {
  const History& history = comparison.index.history();
  Linker linker(comparison, commits, verdicts);
  std::vector<Writers> writers(commits.size());
  for (size_t i = 0; i < commits.size(); ++i) {
    if (!linker.is_older(commits[i])) writers[i] = linker.writers_of(commits[i]);
  }
  for (size_t i = commits.size(); i-- > 0;) credit_rewritten(linker, verdicts[i], writers[i]);
  std::vector<CommitInfo*> wanted;
  for (size_t i = 0; i < commits.size(); ++i) {
    FixVerdict& verdict = verdicts[i];
    std::erase_if(writers[i], [&](const auto& writer) {
      const FixVerdict* earlier = linker.verdict_on(writer.first);
      return earlier != nullptr && earlier->status == FixVerdict::Present;
    });
    weigh_writers(linker, history, verdict, writers[i]);
    if (!verdict.is_open()) continue;
    linker.add_new_names(commits[i], verdict, writers[i]);
    doubt_if_built_on_others(linker, verdict, writers[i]);
    std::vector<uint32_t> ordered;
    for (const auto& [writer, share] : writers[i]) ordered.push_back(writer);
    std::ranges::sort(ordered, [&](uint32_t a, uint32_t b) { return history.comes_before(a, b); });
    for (const uint32_t commit : ordered) verdict.depends_on.push_back({history.id(commit)});
    for (CommitInfo& commit : verdict.depends_on) wanted.push_back(&commit);
  }
  upstream.describe(wanted);
}

}  // namespace dejabug
