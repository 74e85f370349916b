#include "base/diff.h"

#include <algorithm>
#include <dtl/dtl.hpp>

namespace dejabug {

std::vector<Hunk> diff(std::span<const uint32_t> before, std::span<const uint32_t> after) {
  const auto prefix = static_cast<uint32_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  before = before.subspan(prefix);
  after = after.subspan(prefix);
  const auto [old_end, new_end] = std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend());
  const std::vector<uint32_t> old_middle(before.begin(), old_end.base());
  const std::vector<uint32_t> new_middle(after.begin(), new_end.base());
  if (old_middle.empty() && new_middle.empty()) return {};
  if (old_middle.empty() || new_middle.empty()) {
    return {{{prefix, static_cast<uint32_t>(prefix + old_middle.size())},
             {prefix, static_cast<uint32_t>(prefix + new_middle.size())}}};
  }

  dtl::Diff<uint32_t> script(old_middle, new_middle);
  script.compose();
  std::vector<Hunk> hunks;
  uint32_t old_at = prefix;
  uint32_t new_at = prefix;
  bool in_hunk = false;
  for (const auto& [element, step] : script.getSes().getSequence()) {
    const bool differs = step.type != dtl::SES_COMMON;
    if (differs && !in_hunk) hunks.push_back({{old_at, old_at}, {new_at, new_at}});
    in_hunk = differs;
    if (step.type != dtl::SES_ADD) ++old_at;
    if (step.type != dtl::SES_DELETE) ++new_at;
    if (differs) {
      hunks.back().removed.end = old_at;
      hunks.back().added.end = new_at;
    }
  }
  return hunks;
}

std::vector<uint32_t> partners(std::span<const Hunk> hunks, size_t old_size) {
  std::vector<uint32_t> partner(old_size, kNone);
  uint32_t old_at = 0;
  uint32_t new_at = 0;
  for (const Hunk& hunk : hunks) {
    while (old_at < hunk.removed.begin) partner[old_at++] = new_at++;
    old_at = hunk.removed.end;
    new_at = hunk.added.end;
  }
  while (old_at < old_size) partner[old_at++] = new_at++;
  return partner;
}

}  // namespace dejabug
