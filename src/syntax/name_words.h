// The words that a name is made of, such as `read` and `Line` of `readLine`.
#pragma once

#include <absl/strings/ascii.h>

#include <string>
#include <string_view>
#include <vector>

namespace dejabug {

// Any text will do: all but letters and digits stand between words.
template <class Visit>
void for_each_word_of_name(std::string_view name, const Visit& visit) {
  for (size_t begin = 0, end = 1; begin < name.size(); begin = end++) {
    if (!absl::ascii_isalnum(name[begin])) continue;
    while (end < name.size() && absl::ascii_isalnum(name[end]) &&
           (!absl::ascii_isupper(name[end]) || absl::ascii_isupper(name[end - 1])))
      ++end;
    visit(name.substr(begin, end - begin));
  }
}

// In lower case and sorted.
std::vector<std::string> words_of_name(std::string_view name);

// From 0 to 1: the share of their words that two names have in common.
double word_likeness(std::string_view a, std::string_view b);

}  // namespace dejabug
