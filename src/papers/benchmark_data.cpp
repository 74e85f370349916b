#include "papers/benchmark_data.h"

#include <map>

#include "base/json.h"
#include "base/progress.h"
#include "base/table.h"
#include "base/text.h"
#include "syntax/extract.h"

namespace dejabug {

Benchmark::Benchmark(const std::string& functions_path, const std::string& pairs_path) {
  std::vector<std::string> ids;
  const auto start = [&](size_t count) {
    entries.resize(count);
    ids.resize(count);
  };
  for_each_json_line(read_data(functions_path), functions_path, start, [&](size_t i, Json line) {
    for (auto field = line.begin(); field != line.end();)
      field = field->is_null() ? line.erase(field) : std::next(field);
    const Language* language = language_named(line.value("language", "java"));
    if (language == nullptr) throw Error("unknown language");
    ids[i] = line.at("id").is_string() ? line["id"].get<std::string>() : to_text(line["id"]);
    Entry& entry = entries[i];
    entry.function.function = extract_snippet(*language, decode_text(line.at("code")));
    entry.group = line.value("t2_group", -1 - static_cast<int64_t>(i));
    entry.functionality = line.value("true_positive", false) ? line.value("functionality", 0) : 0;
    entry.lookalike_of = line.value("false_positive_of", std::vector<int>());
    entry.exemplar = line.contains("exemplar") && line["exemplar"] != false;
  });
  std::map<std::string, uint32_t> numbers;
  for (uint32_t i = 0; i < ids.size(); ++i) numbers[ids[i]] = i;

  size_t unusable = 0;
  in_context(pairs_path, [&] {
    const Table table(read_data(pairs_path), {"id1"});
    const size_t first = table.column({"id1"}, "id1");
    const size_t second = table.column({"id2"}, "id2");
    const size_t label = table.column({"label", "astnnlabel"}, "label");
    const size_t suspect = table.find_column({"suspect"}, "suspect");
    table.for_each_row([&](const Table::Row& row) {
      if (numbers.contains(row[first]) && numbers.contains(row[second]) && row[suspect] != "1") {
        pairs.push_back({numbers[row[first]], numbers[row[second]], upper_case(row[label])});
      } else {
        ++unusable;
      }
    });
  });
  if (pairs.empty()) throw Error("no pair of {} has both its functions in {}", pairs_path, functions_path);
  if (unusable > 0)
    notice(fmt::format("left out {} that are marked suspect or lack a function", counted(unusable, "pair")));
}

}  // namespace dejabug
