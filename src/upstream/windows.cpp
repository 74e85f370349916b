#include "upstream/windows.h"

#include <algorithm>

namespace dejabug {
namespace {

template <class Visit>
void for_each_feature(AtomSpan atoms, const Visit& visit) {
  for (uint32_t at = 0; at < atoms.size(); ++at) {
    if (atoms[at].kind >= Atom::Literal) visit(at, atoms[at].hash);
    if (at + 2 < atoms.size())
      visit(at, (atoms[at].hash * 961) + (atoms[at + 1].hash * 31) + atoms[at + 2].hash);
  }
}

}  // namespace

WindowSearch::WindowSearch(std::initializer_list<AtomSpan> passages, bool in_one_member)
    : in_one_member_(in_one_member) {
  for (const AtomSpan passage : passages) {
    length_ = std::max(length_, static_cast<uint32_t>(passage.size()));
    for_each_feature(passage, [&](uint32_t /*at*/, uint32_t feature) {
      features_.try_emplace(feature, features_.size());
      filter_[feature % kFilterBits] = true;
    });
  }
  length_ += length_ / 4;
}

WindowSearch::Window WindowSearch::best_of(const std::vector<Hit>& hits, const AtomFile& file) const {
  std::vector<uint32_t> times(features_.size());
  uint32_t distinct = 0;
  uint32_t most = 0;
  Range best;
  Range segment = {0, in_one_member_ ? 0 : static_cast<uint32_t>(file.atoms.size())};
  Range best_segment;
  auto first = hits.begin();
  for (const Hit& last : hits) {
    if (last.atom >= segment.end) segment = file.segment_around(last.atom);
    distinct += static_cast<uint32_t>(times[last.feature]++ == 0);
    for (; first->atom < segment.begin || first->atom + length_ < last.atom || times[first->feature] > 1;
         ++first)
      distinct -= static_cast<uint32_t>(--times[first->feature] == 0);
    if (distinct <= most) continue;
    most = distinct;
    best = {first->atom, last.atom + 1};
    best_segment = segment;
  }
  constexpr uint32_t kMargin = 30;
  const uint32_t reach = kMargin + ((length_ + 1 - best.size()) / 2);
  return {widened(best, reach, best_segment),
          static_cast<double>(most) / static_cast<double>(features_.size())};
}

std::vector<WindowSearch::Window> WindowSearch::in(const AtomFile& file, size_t count, Range atoms) const {
  std::vector<Hit> hits;
  atoms.end = std::min<size_t>(atoms.end, file.atoms.size());
  for_each_feature(slice_of(file.atoms, atoms), [&](uint32_t at, uint32_t feature) {
    if (!filter_[feature % kFilterBits]) return;
    if (const auto found = features_.find(feature); found != features_.end())
      hits.push_back({atoms.begin + at, found->second});
  });
  std::vector<Window> windows;
  while (windows.size() < count && !hits.empty()) {
    const Window window = best_of(hits, file);
    if (!windows.empty() && 2 * window.score < windows.front().score) break;
    windows.push_back(window);
    std::erase_if(hits, [&](const Hit& hit) { return window.atoms.contains(hit.atom); });
  }
  return windows;
}

}  // namespace dejabug
