// Times each kernel for one query against 100 candidates, on trees that `dejabug tree` printed:
//   build/kernel-bench TREES
// Each tree in turn is the query and the next 100 are its candidates. The time includes preparing the query
// and normalising, but not reading the trees or their kernels with themselves, which an index keeps.

#include <benchmark/benchmark.h>

#include "base/progress.h"
#include "base/text.h"
#include "kernel/kernel.h"

namespace dejabug {
namespace {

constexpr size_t kCandidates = 100;

void time_kernel(benchmark::State& state, const std::vector<LabelledTree>& trees, KernelKind kind) {
  Forest forest({.kind = kind});
  std::vector<TreeId> ids;
  ids.reserve(trees.size());
  for (const LabelledTree& tree : trees) ids.push_back(forest.add(tree));
  Kernel kernel(forest);
  kernel.compare(ids.front(), ids);
  size_t query = 0;
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(kernel.compare(ids[query], std::span(ids).subspan(query + 1, kCandidates)));
    query = (query + 1) % (ids.size() - kCandidates);
  }
  state.counters["per_pair"] = benchmark::Counter(
      kCandidates, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
}

void run(const std::string& path) {
  const std::string text = read_text(path);
  std::vector<LabelledTree> trees;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with('(')) trees.push_back(parse_sexpr(line));
  }
  if (trees.size() <= kCandidates) throw Error("{} must hold over {} trees", path, kCandidates);
  for (const KernelKind kind : {KernelKind::Stk, KernelKind::Sstk, KernelKind::Ptk}) {
    benchmark::RegisterBenchmark(name_of(kind).data(), time_kernel, trees, kind)
        ->Unit(benchmark::kMicrosecond);
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace dejabug

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    dejabug::run(argc > 1 ? argv[1] : "-");
    return 0;
  } catch (const std::exception& error) {
    dejabug::notice(error.what());
    return 2;
  }
}
