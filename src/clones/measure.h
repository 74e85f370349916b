// BigCloneBench's measure: pretty-print, blind names and literals, take the longest common subsequence over
// the longer function, by line and by token, and use the smaller.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "clones/fingerprint.h"
#include "clones/lcs.h"

namespace dejabug {

enum class CloneType : uint8_t { T1, T2, Vst3, St3, Mt3, Weak };

constexpr std::array<std::string_view, 6> kCloneTypeNames = {"T1", "T2", "VST3", "ST3", "MT3", "WT3/4"};

constexpr std::string_view name_of(CloneType type) {
  return kCloneTypeNames[static_cast<size_t>(type)];
}

// The band of two functions that are neither T1 nor T2 clones.
CloneType band_of(double similarity);

struct Likeness {
  CloneType type = CloneType::Weak;
  double similarity = 0;
  double by_line = 0;
  double by_token = 0;
};

// One function made ready to be measured against many. It must outlive this object.
class Yardstick {
 public:
  explicit Yardstick(const Fingerprint& print) : print_(print), lines_(print.line_hashes(&Line::shape)) {}

  // Stops early, with similarity 0, once the lines fall short of `least`.
  Likeness measure(const Fingerprint& other, double least = 0);

 private:
  const Fingerprint& print_;
  LcsPattern lines_;
  std::optional<LcsPattern> tokens_;
};

// Of the longer function's tokens, the share in lines that the other has too, with the same names and
// literals. It tells a copy from code that merely has the same shape.
double shared_text(const Fingerprint& a, const Fingerprint& b);

}  // namespace dejabug
