#include "clones/groups.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <numeric>

#include "clones/blocks.h"
#include "clones/ranking.h"

namespace dejabug {

Fragment Fragment::whole(const Corpus& corpus, uint32_t function) {
  const Fingerprint& print = corpus.functions[function].print;
  return {function, print.facts.start_line, print.facts.end_line, static_cast<uint32_t>(print.tokens.size())};
}

CloneSearch::CloneSearch(const Corpus& corpus, double min_similarity, Noises noises)
    : corpus_(corpus), noises_(noises) {
  absl::flat_hash_map<uint64_t, uint32_t> numbers;
  for (uint32_t function = 0; function < corpus.functions.size(); ++function) {
    const Fingerprint& print = corpus.functions[function].print;
    // Tables are long and all alike, so comparing them would take longer than everything else.
    if (print.facts.noise == Noise::Table && noises == Noises::Hide) {
      ++tables_;
      continue;
    }
    const auto [entry, is_new] = numbers.try_emplace(print.facts.shape, alike_.size());
    if (is_new) {
      alike_.emplace_back();
      shapes_.push_back(&print);
    }
    alike_[entry->second].push_back(function);
  }
  edges_ = similar_pairs(shapes_, min_similarity);
  std::erase_if(edges_, [&](const Edge& edge) {
    return corpus_.are_nested(alike_[edge.a].front(), alike_[edge.b].front());
  });
  edge_starts_.resize(shapes_.size() + 1);
  for (const Edge& edge : edges_) ++edge_starts_[edge.a + 1];
  std::partial_sum(edge_starts_.begin(), edge_starts_.end(), edge_starts_.begin());
}

const Edge* CloneSearch::edge_between(uint32_t a, uint32_t b) const {
  if (a > b) std::swap(a, b);
  const std::span<const Edge> edges(edges_.data() + edge_starts_[a], edges_.data() + edge_starts_[a + 1]);
  const auto found = std::ranges::lower_bound(edges, b, {}, &Edge::b);
  return found != edges.end() && found->b == b ? &*found : nullptr;
}

// Complete linkage, truest copies first: two clusters merge only if every member of one is a clone of every
// member of the other, so unrelated functions are never chained together.
std::vector<std::vector<uint32_t>> CloneSearch::clusters() const {
  std::vector<double> texts(edges_.size());
  tbb::parallel_for(size_t{0}, edges_.size(),
                    [&](size_t i) { texts[i] = shared_text(*shapes_[edges_[i].a], *shapes_[edges_[i].b]); });
  std::vector<uint32_t> order(edges_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](uint32_t i) { return edges_[i].similarity + texts[i]; });

  std::vector<std::vector<uint32_t>> clusters(shapes_.size());
  std::vector<uint32_t> cluster_of(shapes_.size());
  std::vector<bool> has_true_copy(shapes_.size());
  for (uint32_t shape = 0; shape < shapes_.size(); ++shape) {
    clusters[shape] = {cluster_of[shape] = shape};
    has_true_copy[shape] =
        alike_[shape].size() > 1 &&
        shared_text(*shapes_[shape], corpus_.functions[alike_[shape][1]].print) >= kTrueCopyText;
  }
  for (const uint32_t i : order) {
    const uint32_t into = cluster_of[edges_[i].a];
    const uint32_t from = cluster_of[edges_[i].b];
    // A function that only has the same shape would dilute a group of true copies.
    if (into == from || (texts[i] < kTrueCopyText && (has_true_copy[into] || has_true_copy[from]))) continue;
    const auto links_to_all = [&](uint32_t a) {
      return std::ranges::all_of(clusters[into], [&](uint32_t b) { return edge_between(a, b) != nullptr; });
    };
    if (!std::ranges::all_of(clusters[from], links_to_all)) continue;
    has_true_copy[into] = texts[i] >= kTrueCopyText;
    for (const uint32_t shape : std::exchange(clusters[from], {})) {
      cluster_of[shape] = into;
      clusters[into].push_back(shape);
    }
  }
  std::erase_if(clusters, [&](const std::vector<uint32_t>& c) {
    return c.empty() || (c.size() == 1 && alike_[c.front()].size() == 1);
  });
  return clusters;
}

CloneGroup CloneSearch::group_of(const std::vector<uint32_t>& cluster) const {
  CloneGroup group;
  for (size_t i = 0; i < cluster.size(); ++i) {
    for (size_t j = 0; j < i; ++j)
      group.similarity = std::min(group.similarity, edge_between(cluster[i], cluster[j])->similarity);
    for (const uint32_t function : alike_[cluster[i]]) {
      group.members.push_back(Fragment::whole(corpus_, function));
      if (corpus_.functions[function].print.facts.text != shapes_[cluster[i]]->facts.text)
        group.type = CloneType::T2;
    }
  }
  if (cluster.size() > 1) group.type = band_of(group.similarity);
  std::ranges::sort(group.members, {}, &Fragment::function);
  return group;
}

std::vector<CloneGroup> CloneSearch::block_groups() const {
  const auto unrelated = [&](uint32_t a, uint32_t b) {
    return edge_between(a, b) == nullptr && !corpus_.are_nested(alike_[a].front(), alike_[b].front());
  };
  std::vector<CloneGroup> groups;
  for (const std::vector<Run>& runs : repeated_blocks(shapes_, unrelated)) {
    CloneGroup& group = groups.emplace_back(CloneGroup{.is_block = true});
    const auto lines_of = [&](const Run& run) {
      return std::span(shapes_[run.function]->lines).subspan(run.lines.begin, run.lines.size());
    };
    for (const Run& run : runs) {
      const std::span<const Line> lines = lines_of(run);
      uint32_t tokens = 0;
      for (const Line& line : lines) tokens += line.tokens;
      group.members.push_back(
          {alike_[run.function].front(), lines.front().number, lines.back().number, tokens});
      if (!std::ranges::equal(lines, lines_of(runs.front()), {}, &Line::text, &Line::text))
        group.type = CloneType::T2;
    }
    std::ranges::stable_sort(group.members, {}, &Fragment::function);
  }
  return groups;
}

Clones CloneSearch::groups() const {
  std::vector<CloneGroup> groups;
  std::vector<CloneGroup> blocks;
  const auto group_functions = [&] {
    for (const std::vector<uint32_t>& cluster : clusters()) groups.push_back(group_of(cluster));
  };
  tbb::parallel_invoke(group_functions, [&] { blocks = block_groups(); });
  std::ranges::move(blocks, std::back_inserter(groups));
  Clones clones = rank_groups(corpus_, std::move(groups), noises_);
  clones.hidden_tables = tables_;
  return clones;
}

void CloneGroup::for_each_pair(const PairVisitor& visit) const {
  for (size_t i = 0; i < members.size(); ++i) {
    for (size_t j = i + 1; j < members.size(); ++j) visit(members[i], members[j]);
  }
}

void CloneSearch::for_each_pair(const PairVisitor& visit) const {
  for (uint32_t shape = 0; shape < shapes_.size(); ++shape) group_of({shape}).for_each_pair(visit);
  for (const Edge& edge : edges_) {
    for (const uint32_t a : alike_[edge.a]) {
      for (const uint32_t b : alike_[edge.b]) visit(Fragment::whole(corpus_, a), Fragment::whole(corpus_, b));
    }
  }
  for (const CloneGroup& group : block_groups()) group.for_each_pair(visit);
}

}  // namespace dejabug
