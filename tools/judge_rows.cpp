#include "judge_rows.h"

#include <fmt/format.h>

#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr size_t kFieldsBeforeClues = RowKey::kFields + 9;

template <class Number>
Number field_as(std::string_view text) {
  Number number{};
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc())
    throw Error("'{}' is no number", text);
  return number;
}

}  // namespace

RowKey RowKey::parse(const std::vector<std::string_view>& fields) {
  if (fields.size() < kFields) throw Error("a row has only {}", counted(fields.size(), "field"));
  const auto text = [&](size_t field) { return std::string(fields[field]); };
  return {text(0), text(1), text(2),
          text(3), text(4), field_as<uint32_t>(fields[5]),
          text(6), text(7), field_as<uint32_t>(fields[8])};
}

std::string RowKey::text() const {
  const auto field = [](std::string name) {
    std::ranges::replace_if(name, [](char byte) { return byte == '\t' || byte == '\n'; }, ' ');
    return name;
  };
  return fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}", repository, commit, fix, field(source_path),
                     field(source_function), source_statement, field(path), field(function), statement);
}

Row Row::parse(std::string_view line) {
  const std::vector<std::string_view> fields = split(line, '\t');
  if (fields.size() != kFieldsBeforeClues + Clue::kCount)
    throw Error("the rows are for other clues; run mine-judge again");
  const auto number = [&](size_t field) { return field_as<uint32_t>(fields[RowKey::kFields + field]); };
  Row row{RowKey::parse(fields),
          field_as<uint64_t>(fields[RowKey::kFields]),
          number(1),
          number(2),
          {static_cast<Outcome>(number(3)), number(4) != 0, number(5), number(7), number(8) != 0},
          std::string(fields[RowKey::kFields + 6])};
  for (size_t clue = 0; clue < Clue::kCount; ++clue)
    row.evidence.set(clue, field_as<float>(fields[kFieldsBeforeClues + clue]));
  return row;
}

std::string Row::text() const {
  return fmt::format("{}\t{}\t{}\t{}\t{}\t{:d}\t{}\t{}\t{}\t{:d}\t{:.4g}\n", key.text(), content, line,
                     source_line, static_cast<int>(sequel.outcome), sequel.by_fix, sequel.by_functions,
                     by_commit, sequel.after_days, sequel.is_of_fix, fmt::join(evidence.values(), "\t"));
}

}  // namespace dejabug
