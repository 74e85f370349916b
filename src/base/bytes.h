#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.h"

namespace dejabug {

// Stored bytes are not what was written. The index is derived, so the answer is to rebuild it.
class Damaged : public Error {
 public:
  using Error::Error;
};

template <class T>
concept Plain = std::has_unique_object_representations_v<T>;

// Records of the local index are plain values and length-prefixed arrays of them, in the machine's byte
// order, so that loading is one copy.
class ByteWriter {
 public:
  template <Plain T>
  void put(const T& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  template <class Array>
    requires Plain<typename Array::value_type>
  void put_array(const Array& values) {
    put<uint64_t>(values.size());
    bytes_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0]));
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

// Throws Damaged rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <Plain T>
  T get() {
    T value;
    std::memcpy(&value, take(1, sizeof value).data(), sizeof value);
    return value;
  }

  template <class Array>
    requires Plain<typename Array::value_type>
  void append_array(Array& values) {
    const auto count = get<uint64_t>();
    const std::string_view bytes = take(count, sizeof(values[0]));
    values.resize(values.size() + count);
    if (count > 0) std::memcpy(&values[values.size() - count], bytes.data(), bytes.size());
  }

  template <class Array>
  Array get_array() {
    Array values;
    append_array(values);
    return values;
  }

 private:
  std::string_view take(size_t count, size_t width) {
    if (count > rest_.size() / width) throw Damaged("a record ends early");
    const std::string_view taken = rest_.substr(0, count * width);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

}  // namespace dejabug
