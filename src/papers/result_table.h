#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace dejabug {

// A titled table in Markdown, which also reads well as text.
class ResultTable {
 public:
  ResultTable(std::string_view title, const std::vector<std::string>& columns)
      : text_(fmt::format("{}\n\n| {} |\n|{}\n", title, fmt::join(columns, " | "),
                          fmt::join(std::vector<std::string_view>(columns.size(), "---|"), ""))) {}

  void add(std::string_view name, const std::vector<double>& values, int decimals = 2) {
    text_ += fmt::format("| {} |", name);
    for (const double value : values) text_ += fmt::format(" {:.{}f} |", value, decimals);
    text_ += '\n';
    sums_.resize(values.size());
    for (size_t i = 0; i < values.size(); ++i) sums_[i] += values[i];
    ++rows_;
  }

  std::string text() const { return text_ + "\n"; }

  std::string text_with_means() const {
    ResultTable whole = *this;
    std::vector<double> means = sums_;
    for (double& mean : means) mean /= rows_;
    if (rows_ > 0) whole.add("Mean", means);
    return whole.text();
  }

 private:
  std::vector<double> sums_;
  double rows_ = 0;
  std::string text_;
};

}  // namespace dejabug
