// Hook managers write the files in git's hooks folder, and write them again at every install. dejabug must go
// into the file that the manager reads instead.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.h"
#include "git/repository.h"
#include "hook/block.h"

namespace dejabug {

// Where a hook of this repository belongs.
struct HookHome {
  enum Form : unsigned char {
    Program,        // A script that git, or a manager, executes.
    ShellLines,     // A script that husky gives to sh, whatever its mode.
    LefthookLocal,  // Lefthook's file of personal settings.
    Configured,     // The manager's settings already name dejabug.
  };

  Form form = Program;
  std::filesystem::path file;
  std::string activation;  // What the user must still run before git calls the manager; usually empty.
};

// Throws HookRefused if no file is sure to be kept and to serve this repository alone.
HookHome find_hook_home(const Repository& repository, Hook kind);

// The file that git runs.
std::filesystem::path git_hook(const Repository& repository, Hook kind);

// Every file that an installation may have changed, under whatever manager was in use then.
std::vector<std::filesystem::path> possible_hook_files(const Repository& repository, Hook kind);

// Whether changing the file, links resolved, affects no other repository.
bool is_private_to(const Repository& repository, const std::filesystem::path& file);

// Why dejabug cannot go into a hook.
class HookRefused : public Error {
 public:
  using Error::Error;
};

[[noreturn]] inline void refuse_hook(const std::string& cause) {
  throw HookRefused("{}", cause);
}

// Empty unless it is a regular file, or a link to one.
std::string text_if_present(const std::filesystem::path& file);

}  // namespace dejabug
