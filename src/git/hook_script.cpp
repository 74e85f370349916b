#include "git/hook_script.h"

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <array>

#include "base/error.h"
#include "base/files.h"
#include "base/pattern.h"
#include "base/text.h"
#include "git/process.h"

namespace dejabug {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBegin = "# dejabug: begin\n";
constexpr std::string_view kEnd = "# dejabug: end\n";
constexpr std::string_view kNewScript = "#!/bin/sh\n";
constexpr std::string_view kCallEarlier =
    "[ ! -x \"$0.before-dejabug\" ] || exec \"$0.before-dejabug\" \"$@\"\n";

fs::path hook_path() {
  // Asking for the folder keeps git from resolving a hook that is a link.
  return fs::path(trim(git({"rev-parse", "--path-format=absolute", "--git-path", "hooks"}))) / "pre-commit";
}

fs::path earlier_path(const fs::path& hook) {
  return hook.string() + ".before-dejabug";
}

bool is_present(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

// Only exit status 1, a finding that is set to block, stops the commit.
std::string block() {
  const std::string program =
      absl::StrReplaceAll(fs::read_symlink("/proc/self/exe").string(), {{"'", "'\\''"}});
  return fmt::format("{}\"$(command -v dejabug || echo '{}')\" hook run || [ $? -ne 1 ] || exit 1\n{}",
                     kBegin, program, kEnd);
}

std::string script_at(const fs::path& hook) {
  return fs::is_regular_file(fs::symlink_status(hook)) ? read_file(hook) : "";
}

bool remove_block(std::string& script) {
  const size_t begin = script.find(kBegin);
  const size_t end = script.find(kEnd, begin);
  if (end != std::string::npos) script.erase(begin, end + kEnd.size() - begin);
  return end != std::string::npos;
}

void write_script(const fs::path& hook, const std::string& script) {
  const fs::perms usual = fs::perms::owner_all | fs::perms::group_read | fs::perms::group_exec |
                          fs::perms::others_read | fs::perms::others_exec;
  const fs::perms permissions = is_present(hook) ? fs::status(hook).permissions() : usual;
  replace_file(hook, script);
  fs::permissions(hook, permissions);
}

}  // namespace

fs::path install_hook() {
  static const Pattern shell_script(R"(^#![^\n]*\b(?:ba|da|z|k)?sh\b[^\n\r]*\n)");
  fs::path hook = hook_path();
  fs::create_directories(hook.parent_path());
  std::string script = script_at(hook);
  remove_block(script);
  if (!shell_script.found_in(script) || access(hook.c_str(), X_OK) != 0) {
    script = kNewScript;
    if (is_present(hook)) {
      if (is_present(earlier_path(hook)))
        throw Error("{} is in the way; move it first", earlier_path(hook).string());
      fs::rename(hook, earlier_path(hook));
      script += kCallEarlier;
    }
  }
  write_script(hook, script.insert(script.find('\n') + 1, block()));
  return hook;
}

bool uninstall_hook() {
  const fs::path hook = hook_path();
  std::string script = script_at(hook);
  if (!remove_block(script)) return false;
  if (script == std::string(kNewScript).append(kCallEarlier) && is_present(earlier_path(hook))) {
    fs::rename(earlier_path(hook), hook);
  } else if (script == kNewScript) {
    fs::remove(hook);
  } else {
    write_script(hook, script);
  }
  return true;
}

void index_in_background() {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  std::string name = "dejabug";
  std::string command = "index";
  const std::array<char*, 3> arguments = {name.data(), command.data(), nullptr};
  const int failure =
      posix_spawn(nullptr, "/proc/self/exe", &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw Error("cannot start indexing in the background; run dejabug index");
}

}  // namespace dejabug
