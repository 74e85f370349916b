#include "clones/measure.h"

#include <algorithm>

namespace dejabug {
namespace {

double share(size_t common, size_t a, size_t b) {
  return static_cast<double>(common) / static_cast<double>(std::max(a, b));
}

std::vector<uint32_t> widened(const std::vector<uint16_t>& tokens) {
  return {tokens.begin(), tokens.end()};
}

}  // namespace

CloneType band_of(double similarity) {
  if (similarity >= 0.9) return CloneType::Vst3;
  if (similarity >= 0.7) return CloneType::St3;
  return similarity >= 0.5 ? CloneType::Mt3 : CloneType::Weak;
}

Likeness Yardstick::measure(const Fingerprint& other, double least) {
  if (print_.facts.shape == other.facts.shape)
    return {print_.facts.text == other.facts.text ? CloneType::T1 : CloneType::T2, 1, 1, 1};
  Likeness likeness;
  likeness.by_line =
      share(lines_.length_with(other.line_hashes(&Line::shape)), print_.lines.size(), other.lines.size());
  if (likeness.by_line < least) return likeness;
  if (!tokens_) tokens_.emplace(widened(print_.tokens));
  likeness.by_token =
      share(tokens_->length_with(widened(other.tokens)), print_.tokens.size(), other.tokens.size());
  likeness.similarity = std::min(likeness.by_line, likeness.by_token);
  likeness.type = band_of(likeness.similarity);
  return likeness;
}

double shared_text(const Fingerprint& a, const Fingerprint& b) {
  std::vector<uint32_t> theirs = b.line_hashes(&Line::key);
  std::ranges::sort(theirs);
  std::vector<uint32_t> used(theirs.size());
  size_t common = 0;
  for (const Line& line : a.lines) {
    const size_t first = std::ranges::lower_bound(theirs, line.key) - theirs.begin();
    if (first == theirs.size() || first + used[first] == theirs.size() ||
        theirs[first + used[first]] != line.key)
      continue;
    ++used[first];
    common += line.tokens;
  }
  return std::min(share(common, a.tokens.size(), b.tokens.size()), 1.0);
}

}  // namespace dejabug
