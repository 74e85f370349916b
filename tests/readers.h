#pragma once

#include <span>
#include <string>
#include <string_view>

namespace dejabug {

// One of the product's own readers, for fuzzing. Whatever the bytes, it must return or throw Error.
struct Reader {
  std::string_view name;
  std::string (*sample)();  // Valid input.
  void (*read)(const std::string& bytes);

  bool accepts(const std::string& bytes) const;
};

std::span<const Reader> readers();

}  // namespace dejabug
