#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace dejabug {

// A CSV file with a header. Column names are compared by their letters and digits, in lower case.
class Table {
 public:
  using Names = std::initializer_list<std::string_view>;
  static constexpr size_t kNoColumn = SIZE_MAX;

  struct Row {
    std::vector<std::string> cells;
    size_t number;

    // Empty where the row is short, or for kNoColumn.
    std::string operator[](size_t column) const { return column < cells.size() ? cells[column] : ""; }
  };

  // The header is the first row that has one of `key_names`, whether commas, semicolons, tabs or bars
  // separate it. Throws Error if there is none.
  Table(std::string_view text, Names key_names);

  // The column with the first of `names` that exists. Throws Error, calling it `title`, if it is repeated
  // with other values, and `column` also if it is missing.
  size_t find_column(Names names, std::string_view title) const;
  size_t column(Names names, std::string_view title) const;

  // Leaves out empty rows and repeats of the header. Errors name the row.
  void for_each_row(const std::function<void(const Row&)>& visit) const;

 private:
  std::vector<std::string> header_;
  std::vector<Row> rows_;
};

}  // namespace dejabug
