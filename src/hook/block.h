// The marked lines by which a hook runs dejabug. They name no path of this machine, since the file may be
// shared, and do nothing where dejabug is not installed.
#pragma once

#include <string>
#include <string_view>

namespace dejabug {

// The git setting that names the program, for hooks that run without it on their PATH.
constexpr std::string_view kProgramSetting = "dejabug.program";

// One line of shell. Only exit status 1, a finding that is set to block, stops the commit.
std::string hook_command();

// `lines` between dejabug's two marks, which are comments in shell, YAML and ignore files.
std::string marked(std::string_view lines);

// Returns whether the text had marked lines.
bool remove_marked(std::string& text);

// Whether lines can go in at the top of the script without changing what the rest does.
bool is_plain_shell(std::string_view script);

// The script with the command ahead of its own work, which may end in `exit` or `exec`.
std::string with_hook_command(std::string script);

}  // namespace dejabug
