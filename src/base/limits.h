#pragma once

#include <cstddef>
#include <cstdint>

// Input past a limit is skipped or refused with a reason. docs/limits.md lists them for users.
namespace dejabug::limits {

constexpr size_t kFileBytes = 8 << 20;
constexpr size_t kFunctionTokens = 100'000;
constexpr size_t kFunctionStatements = 10'000;
// Deeper functions count only as part of those around them.
constexpr int kFunctionNesting = 6;
// Words and marks that are parsed at once. The parser needs about 400 bytes for each.
constexpr size_t kParsedWords = 400'000;
// Parser progress reports, of about 100 steps each, per kilobyte. Valid code needs about 10.
constexpr size_t kParseEffortPerKilobyte = 400;
// Recovering from a run of errors takes time in the square of its length.
constexpr int kParseSeconds = 5;
constexpr uint64_t kKernelSteps = 2'000'000'000;
constexpr size_t kKernelCells = 100'000'000;

}  // namespace dejabug::limits
