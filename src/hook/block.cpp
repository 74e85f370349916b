#include "hook/block.h"

#include <fmt/core.h>

#include "base/pattern.h"

namespace dejabug {
namespace {

constexpr std::string_view kBegin = "# dejabug: begin\n";
constexpr std::string_view kEnd = "# dejabug: end\n";

}  // namespace

std::string hook_command() {
  return fmt::format(
      R"(if dejabug=$(command -v dejabug || git config {}); then "$dejabug" hook run || [ $? -ne 1 ] || exit 1; fi)",
      kProgramSetting);
}

std::string marked(std::string_view lines) {
  return fmt::format("{}{}\n{}", kBegin, lines, kEnd);
}

bool remove_marked(std::string& text) {
  const size_t begin = text.find(kBegin);
  const size_t end = text.find(kEnd, begin);
  if (end != std::string::npos) text.erase(begin, end + kEnd.size() - begin);
  return end != std::string::npos;
}

bool is_plain_shell(std::string_view script) {
  static const Pattern shell(R"(^#! ?(?:\S*/env +(?:-S +)?|\S*/)(?:ba|da|z|k)?sh(?:[ \t].*)?\n)");
  // As in `exec tclsh "$0"`: another program reads the same file, and may not understand shell.
  static const Pattern hands_itself_over(R"((?m)\bexec\b.*\s"?\$\{?0\}?"?(?:\s|$))");
  static const Pattern foreign_bytes(R"([\r\x00])");
  return (!script.starts_with("#!") || shell.found_in(script)) && !hands_itself_over.found_in(script) &&
         !foreign_bytes.found_in(script);
}

std::string with_hook_command(std::string script) {
  // Husky 8's preamble starts the script over, so anything above it would run twice.
  static const Pattern preamble(R"(^((?:#!.*\n)?(?:(?:.*\n)*?\..*/husky\.sh.*\n)?))");
  std::string head;
  RE2::PartialMatch(script, preamble, &head);
  return script.insert(head.size(), marked(hook_command()));
}

}  // namespace dejabug
