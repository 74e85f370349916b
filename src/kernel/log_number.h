#pragma once

#include <algorithm>
#include <cmath>

namespace dejabug {

// A non-negative number kept as its logarithm, for kernel values that overflow a double.
struct LogNumber {
  double log = -HUGE_VAL;

  LogNumber() = default;
  LogNumber(double value) : log(std::log(value)) {}  // NOLINT(google-explicit-constructor)

  friend LogNumber operator*(LogNumber a, LogNumber b) { return a *= b; }
  friend LogNumber operator+(LogNumber a, LogNumber b) { return a += b; }

  LogNumber& operator*=(LogNumber other) {
    log += other.log;
    return *this;
  }

  LogNumber& operator+=(LogNumber other) {
    const double low = std::min(log, other.log);
    log = std::max(log, other.log);
    if (low != -HUGE_VAL) log += std::log1p(std::exp(low - log));
    return *this;
  }
};

}  // namespace dejabug
