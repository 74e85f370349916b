#include "base/measures.h"

#include <algorithm>
#include <cmath>

namespace dejabug {

Ranking::Ranking(std::vector<Scored> items) : curve_{{0, 0}} {
  std::ranges::sort(items, std::greater(), &Scored::score);
  for (size_t i = 0; i < items.size(); ++i) {
    if (i == 0 || items[i].score != items[i - 1].score) curve_.push_back(curve_.back());
    ++(items[i].positive ? curve_.back().positives : curve_.back().negatives);
  }
}

double Ranking::auc() const {
  double area = 0;
  for (size_t i = 1; i < curve_.size(); ++i) {
    area +=
        (curve_[i].negatives - curve_[i - 1].negatives) * (curve_[i].positives + curve_[i - 1].positives) / 2;
  }
  return ratio(area, curve_.back().positives * curve_.back().negatives);
}

double Ranking::average_precision() const {
  double total = 0;
  for (size_t i = 1; i < curve_.size(); ++i) {
    total += (curve_[i].positives - curve_[i - 1].positives) * curve_[i].positives /
             (curve_[i].positives + curve_[i].negatives);
  }
  return ratio(total, positives());
}

double Ranking::recall_at(double share) const {
  const auto passed = [](const CurvePoint& point) { return point.positives + point.negatives; };
  const double wanted = std::min(share, 1.0) * size();
  const auto after = std::ranges::lower_bound(curve_, wanted, {}, passed);
  if (after == curve_.begin()) return 0;
  const CurvePoint& before = *std::prev(after);
  return ratio(std::lerp(before.positives, after->positives,
                         (wanted - passed(before)) / (passed(*after) - passed(before))),
               positives());
}

void Confusion::add(bool predicted, bool actual, double count) {
  if (predicted) {
    (actual ? true_positives : false_positives) += count;
  } else {
    (actual ? false_negatives : true_negatives) += count;
  }
}

double Confusion::precision() const {
  return ratio(true_positives, true_positives + false_positives);
}

double Confusion::recall() const {
  return ratio(true_positives, true_positives + false_negatives);
}

double Confusion::f1() const {
  return ratio(2 * true_positives, (2 * true_positives) + false_positives + false_negatives);
}

double Confusion::accuracy() const {
  return ratio(true_positives + true_negatives, total());
}

double Confusion::mcc() const {
  return ratio((true_positives * true_negatives) - (false_positives * false_negatives),
               std::sqrt((true_positives + false_positives) * (true_positives + false_negatives) *
                         (true_negatives + false_positives) * (true_negatives + false_negatives)));
}

}  // namespace dejabug
