#include "clones/blocks.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <tbb/parallel_sort.h>

#include <algorithm>

#include "base/hash.h"

namespace dejabug {
namespace {

constexpr uint32_t kWindowLines = 8;
constexpr uint32_t kMinLines = 12;
constexpr uint32_t kMinTokens = 100;
constexpr size_t kMinDistinctLines = 8;
// Each place is tried with so many before it, which links all places of a run at linear cost.
constexpr size_t kPartners = 4;

struct Window {
  uint32_t hash;
  uint32_t function;
  uint32_t line;

  auto operator<=>(const Window&) const = default;
};

void add_windows(const std::vector<Line>& lines, uint32_t function, std::vector<Window>& windows) {
  if (lines.size() < kMinLines) return;
  std::vector<uint32_t> hashes(lines.size() - kWindowLines + 1);
  for (uint32_t offset = 0; offset < kWindowLines; ++offset) {
    for (size_t i = 0; i < hashes.size(); ++i) hashes[i] = (hashes[i] * 0x01000193) + lines[i + offset].key;
  }
  constexpr uint32_t kSpan = kMinLines - kWindowLines + 1;
  for (uint32_t i = 0, chosen = kNone; i + kSpan <= hashes.size(); ++i) {
    const auto least =
        static_cast<uint32_t>(std::min_element(&hashes[i], &hashes[i] + kSpan) - hashes.data());
    if (std::exchange(chosen, least) != least) windows.push_back({hashes[least], function, least});
  }
}

// A hash of the run's text, or 0 if it is too short or too repetitive to matter.
uint64_t identity_of(std::span<const Line> run) {
  uint64_t hash = 0;
  uint32_t tokens = 0;
  absl::flat_hash_set<uint32_t> shapes;
  for (const Line& line : run) {
    hash = mix(hash, line.key);
    tokens += line.tokens;
    shapes.insert(line.shape);
  }
  return run.size() >= kMinLines && tokens >= kMinTokens && shapes.size() >= kMinDistinctLines ? hash : 0;
}

std::pair<Run, Run> extended(std::span<const Fingerprint* const> functions, const Window& a,
                             const Window& b) {
  const std::vector<Line>& ours = functions[a.function]->lines;
  const std::vector<Line>& theirs = functions[b.function]->lines;
  uint32_t before = 0;
  uint32_t after = 0;
  while (before < std::min(a.line, b.line) &&
         ours[a.line - before - 1].key == theirs[b.line - before - 1].key)
    ++before;
  while (a.line + after < ours.size() && b.line + after < theirs.size() &&
         ours[a.line + after].key == theirs[b.line + after].key)
    ++after;
  // A block should not start with a closing brace.
  while (before > 0 && ours[a.line - before].tokens == 1) --before;
  return {{a.function, {a.line - before, a.line + after}}, {b.function, {b.line - before, b.line + after}}};
}

}  // namespace

std::vector<std::vector<Run>> repeated_blocks(std::span<const Fingerprint* const> functions,
                                              const std::function<bool(uint32_t, uint32_t)>& unrelated) {
  std::vector<Window> windows;
  for (uint32_t function = 0; function < functions.size(); ++function)
    add_windows(functions[function]->lines, function, windows);
  tbb::parallel_sort(windows);

  std::vector<std::vector<Run>> blocks;
  absl::flat_hash_map<uint64_t, size_t> positions;
  absl::flat_hash_set<std::tuple<uint64_t, uint32_t, uint32_t>> placed;
  for (size_t i = 1; i < windows.size(); ++i) {
    for (size_t j = i - std::min(i, kPartners); j < i; ++j) {
      if (windows[j].hash != windows[i].hash || windows[j].function == windows[i].function ||
          !unrelated(windows[j].function, windows[i].function))
        continue;
      const auto [first, second] = extended(functions, windows[j], windows[i]);
      if (first.lines.size() < kMinLines) continue;
      const uint64_t identity = identity_of(
          std::span(functions[first.function]->lines).subspan(first.lines.begin, first.lines.size()));
      if (identity == 0) continue;
      const auto [position, is_new] = positions.try_emplace(identity, blocks.size());
      if (is_new) blocks.emplace_back();
      for (const Run& run : {first, second}) {
        if (placed.emplace(identity, run.function, run.lines.begin).second)
          blocks[position->second].push_back(run);
      }
    }
  }
  return blocks;
}

}  // namespace dejabug
