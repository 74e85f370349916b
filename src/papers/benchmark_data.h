#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "syntax/function.h"

namespace dejabug {

// A clone benchmark in the form that docs/papers.md describes.
struct Benchmark {
  struct Entry {
    PlacedFunction function;
    int64_t group = 0;              // Equal for T2 clones.
    int functionality = 0;          // That it implements; 0 if none is known.
    std::vector<int> lookalike_of;  // Functionalities for which it was judged a false positive.
    bool exemplar = false;
  };
  struct Judged {
    uint32_t a;
    uint32_t b;
    std::string label;
  };

  std::vector<Entry> entries;
  std::vector<Judged> pairs;

  // Says on standard error how many rows it could not use.
  Benchmark(const std::string& functions_path, const std::string& pairs_path);
};

}  // namespace dejabug
