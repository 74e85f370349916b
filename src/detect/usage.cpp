#include "detect/usage.h"

#include <algorithm>

namespace dejabug {

template <class Make>
std::span<const uint32_t> Usage::remembered(Lists& lists, uint32_t key, const Make& make) const {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = lists.find(key); found != lists.end()) return found->second;
  }
  std::vector<uint32_t> list = make();
  const std::scoped_lock lock(mutex_);
  return lists.try_emplace(key, std::move(list)).first->second;
}

Usage::Versions Usage::of_term(uint32_t term) const {
  return remembered(versions_, term, [&] { return knowledge_.holders().of(term); });
}

std::vector<uint32_t> Usage::of_names(const TokenList& tokens) const {
  std::vector<Versions> lists;
  for (const Token* token : tokens) {
    if (token->role == Role::Name) lists.push_back(of(*token));
  }
  if (lists.empty()) return {};
  std::ranges::sort(lists, {}, &Versions::size);
  std::vector<uint32_t> common(lists.front().begin(), lists.front().end());
  for (const Versions list : std::span(lists).subspan(1)) common = common_part(common, list);
  return common;
}

std::span<const uint32_t> Usage::paths_of(const Token& name) const {
  return remembered(paths_, name.hash, [&] {
    std::vector<uint32_t> paths;
    for (const uint32_t version : of(name).size() > kCommon ? Versions() : of(name))
      std::ranges::copy(knowledge_.live_paths(version), std::back_inserter(paths));
    std::ranges::sort(paths);
    paths.erase(std::ranges::unique(paths).begin(), paths.end());
    return paths;
  });
}

std::vector<uint32_t> common_part(Usage::Versions a, Usage::Versions b) {
  if (a.size() > b.size()) std::swap(a, b);
  std::vector<uint32_t> common;
  std::ranges::copy_if(a, std::back_inserter(common),
                       [&](uint32_t one) { return std::ranges::binary_search(b, one); });
  return common;
}

}  // namespace dejabug
