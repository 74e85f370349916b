#include "syntax/name_words.h"

#include <algorithm>

#include "base/text.h"

namespace dejabug {

std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words;
  for_each_word_of_name(name, [&](std::string_view word) { words.push_back(lower_case(word)); });
  std::ranges::sort(words);
  return words;
}

double word_likeness(std::string_view a, std::string_view b) {
  if (a == b) return 1;
  const std::vector<std::string> of_a = words_of_name(a);
  const std::vector<std::string> of_b = words_of_name(b);
  std::vector<std::string> shared;
  std::ranges::set_intersection(of_a, of_b, std::back_inserter(shared));
  return 2.0 * static_cast<double>(shared.size()) /
         static_cast<double>(std::max<size_t>(of_a.size() + of_b.size(), 1));
}

}  // namespace dejabug
