#include "hook/block.h"

#include <fmt/core.h>

#include "base/pattern.h"

namespace dejabug {
namespace {

constexpr std::string_view kBegin = "# dejabug: begin\n";
constexpr std::string_view kEnd = "# dejabug: end\n";

}  // namespace

std::string_view name_of(Hook hook) {
  return hook == Hook::Commit ? "pre-commit" : hook == Hook::Merge ? "pre-merge-commit" : "pre-push";
}

std::string_view command_of(Hook hook) {
  return hook == Hook::Push ? "hook run --pre-push" : "hook run";
}

std::string hook_command(Hook hook) {
  return fmt::format(
      R"(if dejabug=$(command -v dejabug || git config {}); then "$dejabug" {} || [ $? -ne 1 ] || exit 1; fi)",
      kProgramSetting, command_of(hook));
}

std::string marked(std::string_view lines) {
  return fmt::format("{}{}\n{}", kBegin, lines, kEnd);
}

bool remove_marked(std::string& text) {
  const size_t size = text.size();
  for (size_t begin = 0, end = 0; (end = text.find(kEnd, begin = text.find(kBegin))) != std::string::npos;)
    text.erase(begin, end + kEnd.size() - begin);
  return text.size() < size;
}

bool is_plain_shell(std::string_view script) {
  static const Pattern shell(R"(^#! ?(?:\S*/env +(?:-S +)?|\S*/)(?:ba|da|z|k)?sh(?:[ \t].*)?\n)");
  // As in `exec tclsh "$0"`: another program reads the same file, and may not understand shell.
  static const Pattern hands_itself_over(R"((?m)\bexec\b.*\s"?\$\{?0\}?"?(?:\s|$))");
  static const Pattern foreign_bytes(R"([\r\x00])");
  return (!script.starts_with("#!") || shell.found_in(script)) && !hands_itself_over.found_in(script) &&
         !foreign_bytes.found_in(script);
}

std::string with_hook_command(std::string script, Hook hook) {
  // Husky 8's preamble starts the script over, so anything above it would run twice.
  static const Pattern preamble(R"(^((?:#!.*\n)?(?:(?:.*\n)*?\..*/husky\.sh.*\n)?))");
  std::string head;
  RE2::PartialMatch(script, preamble, &head);
  // Git lists the pushed refs on standard input, and the rest of the script needs them too.
  const std::string lines = hook != Hook::Push ? hook_command(hook)
                                               : fmt::format(R"(dejabug_refs=$(cat)
if [ -n "$dejabug_refs" ]; then
{} <<EOF
$dejabug_refs
EOF
exec <<EOF
$dejabug_refs
EOF
fi)",
                                                             hook_command(hook));
  return script.insert(head.size(), marked(lines));
}

}  // namespace dejabug
