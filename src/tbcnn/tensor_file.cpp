#include "tbcnn/tensor_file.h"

#include <bit>

#include "base/bytes.h"
#include "base/hash.h"

namespace dejabug {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

std::string checksum_of(std::string_view description, std::string_view data) {
  return fmt::format("{:016x}", hash_bytes(data, hash_bytes(description)));
}

}  // namespace

std::string write_tensors(const Json& description,
                          const std::vector<std::pair<std::string, const Matrix*>>& tensors) {
  Json header = {{"__metadata__", {{"dejabug", to_text(description)}}}};
  std::string data;
  for (const auto& [name, matrix] : tensors) {
    const size_t begin = data.size();
    for (size_t row = 0; row < matrix->rows(); ++row)
      data.append(reinterpret_cast<const char*>((*matrix)[row]), matrix->row(row).size_bytes());
    header[name] = {{"dtype", "F32"},
                    {"shape", {matrix->rows(), matrix->columns()}},
                    {"data_offsets", {begin, data.size()}}};
  }
  header["__metadata__"]["checksum"] = checksum_of(to_text(description), data);
  std::string text = to_text(header);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  ByteWriter writer;
  writer.put_array(text);
  return writer.bytes() + data;
}

TensorFile::TensorFile(std::string_view bytes) {
  const uint64_t size = bytes.size() > sizeof size ? ByteReader(bytes).get<uint64_t>() : 0;
  if (size == 0 || size > bytes.size() - sizeof size)
    throw Error("it is cut short, or is not a safetensors file");
  header_ = in_context("its header is damaged", [&] { return parse_json(bytes.substr(sizeof size, size)); });
  data_ = bytes.substr(sizeof size + size);
  const auto metadata = [&](const char* key) {
    const Json::json_pointer path(std::string("/__metadata__/") + key);
    if (!header_.contains(path) || !header_[path].is_string()) throw Error("it was not written by dejabug");
    return header_[path].get<std::string>();
  };
  if (metadata("checksum") != checksum_of(metadata("dejabug"), data_))
    throw Error("it is damaged: its checksum does not match");
  description_ = parse_json(metadata("dejabug"));
}

void TensorFile::read(const std::string& name, Matrix& matrix) const {
  // Tensors lie in the header's order, so altered offsets cannot pass.
  size_t offset = 0;
  for (const auto& [key, entry] : header_.items()) {
    if (key == "__metadata__") continue;
    const auto [begin, end] = entry.at("data_offsets").get<std::pair<size_t, size_t>>();
    if (begin != std::exchange(offset, end) || end < begin || end > data_.size()) break;
    if (key != name) continue;
    const size_t row_bytes = matrix.columns() * sizeof(float);
    if (entry.at("dtype") != "F32" || entry.at("shape") != Json{matrix.rows(), matrix.columns()} ||
        end - begin != matrix.rows() * row_bytes)
      break;
    for (size_t row = 0; row < matrix.rows(); ++row)
      std::memcpy(matrix[row], &data_[begin + (row * row_bytes)], row_bytes);
    return;
  }
  throw Error("it has no tensor {} of {} by {}", name, matrix.rows(), matrix.columns());
}

}  // namespace dejabug
