#include "history/sketch.h"

#include <algorithm>

#include "base/hash.h"

namespace dejabug {
namespace {

constexpr auto kMultipliers = [] {
  std::array<uint32_t, Sketch::kHashes> multipliers{};
  for (size_t i = 0; i < multipliers.size(); ++i) multipliers[i] = fold(mix(i, i)) | 1;
  return multipliers;
}();

}  // namespace

Sketch Sketch::of(const Function& function) {
  std::array<uint32_t, kHashes> least;
  least.fill(UINT32_MAX);
  const auto include = [&](uint32_t feature) {
    for (size_t i = 0; i < kHashes; ++i) least[i] = std::min(least[i], feature * kMultipliers[i]);
  };

  for (const Statement& statement : function.statements) {
    if (statement.kind == Statement::End) continue;
    include(statement.key);
    include(statement.shape + 1);
  }
  for (const Token& token : function.tokens) {
    if (token.role == Role::Name && !token.filler) include(token.hash);
  }
  Sketch sketch{};
  for (size_t i = 0; i < kHashes; ++i) sketch.min_hashes[i] = static_cast<uint8_t>(least[i] >> 8);
  return sketch;
}

}  // namespace dejabug
