#pragma once

#include <cstddef>
#include <vector>

namespace dejabug {

struct Scored {
  double score;
  bool positive;
};

// How many positives and negatives have been passed, after each distinct score, highest first.
struct CurvePoint {
  double positives;
  double negatives;
};

// Tied scores share their credit. Measures are 0 where they are undefined.
class Ranking {
 public:
  explicit Ranking(std::vector<Scored> items);

  double auc() const;
  double average_precision() const;
  // The share of all positives that lies in this top share of the items.
  double recall_at(double share) const;
  double positives() const { return curve_.back().positives; }
  double size() const { return curve_.back().positives + curve_.back().negatives; }

 private:
  std::vector<CurvePoint> curve_;
};

struct Confusion {
  double true_positives = 0;
  double false_positives = 0;
  double true_negatives = 0;
  double false_negatives = 0;

  void add(bool predicted, bool actual, double count = 1);
  double total() const { return true_positives + false_positives + true_negatives + false_negatives; }
  double precision() const;
  double recall() const;
  double f1() const;
  double accuracy() const;
  double mcc() const;
};

inline double ratio(double part, double whole) {
  return whole > 0 ? part / whole : 0;
}

}  // namespace dejabug
