#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace dejabug {

// The `dejabug:ignore` comments of a file. Kinds of finding may follow the word; without any, it covers all.
class IgnoreComments {
 public:
  // `text` must outlive it.
  explicit IgnoreComments(std::string_view text);

  // Whether one stands on a line from `first` to `last`, or among the comments and annotations just above.
  bool cover(uint32_t first, uint32_t last, std::string_view kind) const;

 private:
  std::vector<std::string_view> lines_;  // Empty if the file has none.
};

}  // namespace dejabug
