#include "judge_data.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"

namespace dejabug {
namespace {

struct Label {
  bool is_true;
  float belief;
};
using LabelsByKey = absl::flat_hash_map<uint64_t, Label>;

LabelsByKey read_labels(const std::filesystem::path& file) {
  const std::string text = read_file(file);
  LabelsByKey labels;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with('#')) continue;
    const std::vector<std::string_view> fields = split(line, '\t');
    labels[hash_bytes(RowKey::parse(fields).text())] = {
        fields.at(RowKey::kFields) == "true", std::stof(std::string(fields.at(RowKey::kFields + 1))) / 100};
  }
  return labels;
}

struct Part {
  std::vector<Sample> samples;
  size_t checked_commits = 0;
};

Part read_rows(const std::string& file) {
  const std::string text = read_file(file);
  Part part;
  uint32_t commit = 0;
  std::string audited;
  for (const std::string_view line : split_lines(text)) {
    if (std::ranges::count(line, '\t') == 1) {
      ++part.checked_commits;
      ++commit;
      continue;
    }
    const Row row = Row::parse(line);
    if (row.key.is_of_audit() && std::exchange(audited, row.key.commit) != row.key.commit) ++commit;
    part.samples.push_back({row.evidence, row.sequel, 0, commit,
                            hash_bytes(row.key.path, hash_bytes(row.key.function)),
                            hash_bytes(row.key.text())});
  }
  return part;
}

}  // namespace

JudgeData JudgeData::read(const std::filesystem::path& labels, std::span<const std::string> row_files) {
  std::vector<Part> parts(row_files.size());
  tbb::parallel_for(size_t{0}, parts.size(), [&](size_t i) { parts[i] = read_rows(row_files[i]); });
  LabelsByKey unused = read_labels(labels);
  JudgeData data;
  for (uint32_t repository = 0; Part & part : parts) {
    const uint32_t first_commit = data.samples.empty() ? 0 : data.samples.back().commit + 1;
    for (Sample& sample : std::exchange(part.samples, {})) {
      sample.repository = repository;
      sample.commit += first_commit;
      if (const auto label = sample.is_real() ? unused.extract(sample.key) : LabelsByKey::node_type()) {
        sample.is_labelled = true;
        sample.is_true = label.mapped().is_true;
        sample.belief = label.mapped().belief;
      }
      data.samples.push_back(sample);
    }
    data.checked_commits += part.checked_commits;
    ++repository;
  }
  data.lost_labels = unused.size();
  return data;
}

}  // namespace dejabug
