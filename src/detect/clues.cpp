#include "detect/clues.h"

#include <algorithm>

namespace dejabug {

std::vector<Candidate> candidates_at(const Scene& scene, const std::shared_ptr<const Precedent>& precedent,
                                     const std::shared_ptr<const Target>& target, std::span<const Spot> spots,
                                     std::span<const Spot> chosen) {
  std::vector<Candidate> candidates;
  Evidence shared;
  std::optional<Contrast> contrast;
  for (const Spot& spot : chosen) {
    const Pairing pair{scene, *precedent, *target, spot};
    if (candidates.empty()) {
      contrast.emplace(pair);
      read_kinship(pair, shared);
      read_likeness(pair, spots, shared);
      read_commit(pair, shared);
    }
    candidates.push_back(
        {precedent, target, spot.tweak, spot.site.statements, stretch_around(spot, spots), shared});
    for (const auto read :
         {read_rarity, read_context, read_flow, read_needs, read_edit, read_past, read_kernels})
      read(pair, candidates.back().evidence);
    read_difference(pair, *contrast, candidates.back().evidence);
  }
  return candidates;
}

Range widened(const Function& function, Range statements, uint32_t reach) {
  return {statements.begin - std::min(statements.begin, reach),
          std::min(statements.end + reach, function.all_statements().end)};
}

ptrdiff_t count_of(const Function& function, const Statement& statement) {
  return std::ranges::count(function.statements, statement.key, &Statement::key);
}

double days_between(int64_t earlier, int64_t later) {
  constexpr double kSecondsPerDay = 86'400;
  return static_cast<double>(std::max<int64_t>(later - earlier, 0)) / kSecondsPerDay;
}

}  // namespace dejabug
