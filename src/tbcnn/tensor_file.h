#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "tbcnn/matrix.h"

namespace dejabug {

// A safetensors file of F32 matrices. Its metadata has "dejabug", a JSON object that says what they are, and
// "checksum", a hash of that and of their bytes.
std::string write_tensors(const Json& description,
                          const std::vector<std::pair<std::string, const Matrix*>>& tensors);

// Throws Error, saying what is wrong, if the bytes are damaged. They must outlive it.
class TensorFile {
 public:
  explicit TensorFile(std::string_view bytes);

  const Json& description() const { return description_; }
  // The tensor must have the matrix's shape.
  void read(const std::string& name, Matrix& matrix) const;

 private:
  Json header_;
  Json description_;
  std::string_view data_;
};

}  // namespace dejabug
