#include "baseline/fixes.h"

#include <fmt/format.h>

#include <set>

#include "base/hash.h"
#include "base/text.h"

namespace dejabug {

std::string identity_of(const UpstreamFix& fix) {
  constexpr size_t kDigits = 16;
  if (!fix.commit.id.empty()) return fix.commit.id.substr(0, kDigits);
  std::string lines;
  for (const Piece& piece : fix.pieces) {
    for (const Part& part : piece.parts) {
      lines += piece.before.text.substr(part.before.bytes.begin, part.before.bytes.size());
      lines += piece.after.text.substr(part.after.bytes.begin, part.after.bytes.size());
    }
  }
  return fmt::format("{:016x}", hash_bytes(lines.empty() ? fix.commit.message : lines));
}

Baseline::Entry entry_of(const FixVerdict& verdict) {
  const FixPlace place = verdict.places.empty() ? FixPlace{.path = "."} : verdict.places.front();
  return {place.path, std::string(kMissingFixKind), identity_of(verdict.fix), place.function};
}

void mark_accepted(const Baseline& baseline, std::span<FixVerdict> verdicts) {
  std::set<std::string> accepted;
  for (const Baseline::Entry& entry : baseline.entries()) {
    if (entry.kind == kMissingFixKind) accepted.insert(entry.hash);
  }
  for (FixVerdict& verdict : verdicts)
    verdict.is_accepted = verdict.is_open() && accepted.contains(identity_of(verdict.fix));
}

size_t accept_fixes(Baseline& baseline, std::span<const FixVerdict> verdicts) {
  size_t count = 0;
  for (const FixVerdict& verdict : verdicts) {
    if (!verdict.is_open()) continue;
    baseline.add(entry_of(verdict));
    ++count;
  }
  return count;
}

}  // namespace dejabug
