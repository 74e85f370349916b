#include "index/retrieval.h"

#include <algorithm>
#include <cmath>

namespace dejabug {
namespace {

// A phrase that more fixed functions changed is just a common one.
constexpr size_t kMaxPhraseFixes = 8;

}  // namespace

std::vector<Retrieved> Retriever::closest(const Query& query) {
  const std::span<const FixEntry> entries = index_.entries();
  std::vector<Retrieved> found;
  const auto score_term = [&](uint32_t term, const Terms& kind) {
    const bool is_site = &kind == &query.sites;
    const bool is_phrase = &kind == &query.phrases;
    admitted_.clear();
    for (const Posting& posting : index_.text().postings(term)) {
      if (posting.entry < entries.size() && query.admits(entries[posting.entry]))
        admitted_.push_back(posting.entry);
    }
    if (admitted_.empty()) return;
    // One phrase is little to go on, unless several fixes had to change it.
    const auto is_of_first = [&](uint32_t entry) {
      return entries[entry].commit == entries[admitted_.front()].commit;
    };
    if (is_phrase && (admitted_.size() > kMaxPhraseFixes || std::ranges::all_of(admitted_, is_of_first)))
      return;
    const double rarity =
        std::log(1 + (static_cast<double>(query.population + 1) / static_cast<double>(admitted_.size())));
    for (const uint32_t entry : admitted_) {
      if (positions_[entry] == kNone) {
        positions_[entry] = static_cast<uint32_t>(found.size());
        found.push_back({entry});
      }
      Retrieved& candidate = found[positions_[entry]];
      const size_t length = is_site ? entries[entry].site_terms : entries[entry].terms + query.terms.size();
      candidate.text_score += rarity / std::sqrt(static_cast<double>(std::max<size_t>(length, 1)));
      candidate.by_phrase |= is_phrase;
      candidate.site_hits += static_cast<uint32_t>(is_site);
    }
  };
  for (const Terms* kind : {&query.sites, &query.terms, &query.phrases}) {
    for (const uint32_t term : *kind) score_term(term, *kind);
  }
  for (const Retrieved& candidate : found) positions_[candidate.entry] = kNone;

  const auto is_closer = [&](const Retrieved& a, const Retrieved& b) {
    if (a.text_score != b.text_score) return a.text_score > b.text_score;
    const FixEntry& first = entries[a.entry];
    const FixEntry& second = entries[b.entry];
    return first.commit == second.commit ? first.ordinal < second.ordinal
                                         : index_.history().comes_before(second.commit, first.commit);
  };
  const size_t kept = std::min(found.size(), kCandidates);
  std::ranges::partial_sort(found, found.begin() + static_cast<ptrdiff_t>(kept), is_closer);
  found.resize(kept);
  return found;
}

Query query_for_fixes(const Knowledge& knowledge, const Function& function,
                      std::span<const Range> statements) {
  return {site_terms(function, statements, kQueryReach), body_terms(function),
          phrase_terms(function, statements), knowledge.fixed_functions(),
          [&knowledge](const FixEntry& entry) {
            return entry.collection == kFixes && knowledge.is_known_fix(entry.commit);
          }};
}

TreeId Ranker::tree_of(const Function& function) {
  const auto [found, is_new] = trees_.try_emplace({function.content, function.language});
  if (is_new) {
    found->second = forest_->add(labelled_tree(function, labels_));
    nodes_ += function.tree.size();
  }
  return found->second;
}

std::vector<double> Ranker::similarities(const Function& query, std::span<const Function* const> others) {
  constexpr size_t kKeptNodes = 4'000'000;
  if (others.empty()) return {};
  if (!forest_ || nodes_ > kKeptNodes) {
    forest_ = std::make_unique<Forest>(settings_);
    kernel_ = std::make_unique<Kernel>(*forest_);
    trees_.clear();
    nodes_ = 0;
  }
  std::vector<TreeId> trees;
  trees.reserve(others.size());
  for (const Function* other : others) trees.push_back(tree_of(*other));
  std::vector<double> values;
  values.reserve(others.size());
  for (const KernelValue& value : kernel_->compare(tree_of(query), trees)) values.push_back(value.normalized);
  return values;
}

}  // namespace dejabug
