// The marked lines by which a hook runs dejabug. They name no path of this machine, since the file may be
// shared, and do nothing where dejabug is not installed.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace dejabug {

// The git setting that names the program, for hooks that run without it on their PATH.
constexpr std::string_view kProgramSetting = "dejabug.program";

enum class Hook : unsigned char { Commit, Merge, Push };

inline constexpr std::array kHooks = {Hook::Commit, Hook::Merge, Hook::Push};

// As git calls it, such as pre-commit.
std::string_view name_of(Hook hook);

// What must run in it.
std::string_view command_of(Hook hook);

// One line of shell. Only exit status 1, a finding that is set to block, stops git.
std::string hook_command(Hook hook);

// `lines` between dejabug's two marks, which are comments in shell, YAML and ignore files.
std::string marked(std::string_view lines);

// Returns whether the text had marked lines.
bool remove_marked(std::string& text);

// Whether lines can go in at the top of the script without changing what the rest does.
bool is_plain_shell(std::string_view script);

// The script with the command ahead of its own work, which may end in `exit` or `exec`.
std::string with_hook_command(std::string script, Hook hook);

}  // namespace dejabug
