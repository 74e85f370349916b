#include "base/table.h"

#include <csv.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr size_t kHeaderBytes = 1 << 16;

struct Parsed {
  std::vector<Table::Row> rows = {{{}, 1}};
  bool well_formed = false;
};

Parsed parse_rows(std::string_view text, char separator) {
  Parsed parsed;
  const auto on_cell = [](void* cell, size_t size, void* state) {
    static_cast<Parsed*>(state)->rows.back().cells.emplace_back(trim({static_cast<const char*>(cell), size}));
  };
  const auto on_row = [](int, void* state) {
    std::vector<Table::Row>& rows = static_cast<Parsed*>(state)->rows;
    rows.push_back({{}, rows.size() + 1});
  };
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char byte) { return static_cast<int>(byte == ' '); });
  csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &parsed);
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  parsed.well_formed = csv_fini(&parser, on_cell, on_row, &parsed) == 0;
  csv_free(&parser);
  return parsed;
}

std::vector<std::string> names_in(const Table::Row& row) {
  std::vector<std::string> names;
  for (const std::string& cell : row.cells) {
    names.push_back(lower_case(cell));
    std::erase_if(names.back(),
                  [](char byte) { return std::isalnum(static_cast<unsigned char>(byte)) == 0; });
  }
  return names;
}

}  // namespace

Table::Table(std::string_view text, Names key_names) {
  const auto is_header = [&](const Row& row) {
    const std::vector<std::string> names = names_in(row);
    return names.size() > 1 && std::ranges::find_first_of(names, key_names) != names.end();
  };
  for (const char separator : {',', ';', '\t', '|'}) {
    if (std::ranges::none_of(parse_rows(text.substr(0, kHeaderBytes), separator).rows, is_header)) continue;
    Parsed parsed = parse_rows(text, separator);
    if (!parsed.well_formed) throw Error("row {}: a quoted cell never ends", parsed.rows.back().number);
    const auto header = std::ranges::find_if(parsed.rows, is_header);
    if (header == parsed.rows.end()) break;
    header_ = names_in(*header);
    rows_.assign(std::make_move_iterator(header + 1), std::make_move_iterator(parsed.rows.end()));
    std::erase_if(rows_, [&](const Row& row) {
      return row.cells == header->cells || std::ranges::all_of(row.cells, &std::string::empty);
    });
    return;
  }
  throw Error("no header row has a column '{}'", *key_names.begin());
}

size_t Table::find_column(Names names, std::string_view title) const {
  for (const std::string_view name : names) {
    const size_t first = std::ranges::find(header_, name) - header_.begin();
    for (size_t other = first + 1; other < header_.size(); ++other) {
      if (header_[other] == name && std::ranges::any_of(rows_, [&](const Row& row) {
            return row[other] != row[first] && !row[other].empty();
          })) {
        throw Error("the column '{}' stands twice, with different values; delete one", title);
      }
    }
    if (first < header_.size()) return first;
  }
  return kNoColumn;
}

size_t Table::column(Names names, std::string_view title) const {
  const size_t found = find_column(names, title);
  if (found == kNoColumn) throw Error("the column '{}' is missing", title);
  return found;
}

void Table::for_each_row(const std::function<void(const Row&)>& visit) const {
  for (const Row& row : rows_) in_context(fmt::format("row {}", row.number), [&] { visit(row); });
}

}  // namespace dejabug
