#include "base/line_edit.h"

#include "base/diff.h"
#include "base/hash.h"
#include "base/text.h"

namespace dejabug {

std::string stored_like(const std::string& bytes, std::string_view text) {
  const size_t mark = bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  const std::vector<std::string_view> stored = split_lines(std::string_view(bytes).substr(mark));
  const std::vector<std::string_view> wanted = split_lines(text);
  const auto hashes_of = [](const std::vector<std::string_view>& lines) {
    std::vector<uint32_t> hashes;
    hashes.reserve(lines.size());
    for (const std::string_view line : lines)
      hashes.push_back(fold(hash_bytes(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)))));
    return hashes;
  };
  const std::vector<uint32_t> origins = partners(diff(hashes_of(wanted), hashes_of(stored)), wanted.size());
  std::string result = bytes.substr(0, mark);
  bool uses_crlf = !stored.empty() && stored.front().ends_with('\r');
  for (size_t line = 0; line < wanted.size(); ++line) {
    const bool had_end =
        origins[line] != kNone && (origins[line] + 1 < stored.size() || bytes.ends_with('\n'));
    if (had_end) uses_crlf = stored[origins[line]].ends_with('\r');
    result += wanted[line];
    if (line + 1 < wanted.size() || text.ends_with('\n')) result += uses_crlf ? "\r\n" : "\n";
  }
  return result;
}

}  // namespace dejabug
